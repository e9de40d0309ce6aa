import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const ABANDONED_AFTER_MS = 10_000;

/**
 * A lock between processes that needs no dependency, since it guards their installation.
 * Each process signs in, and goes ahead only if it then finds itself alone.
 */
export async function takeTurns(folder, work) {
  const own = String(process.pid);
  const signIn = () => writeFileSync(join(folder, own), own);
  const signOut = () => rmSync(join(folder, own), { force: true });
  const isPresent = (name) =>
    Math.abs(Date.now() - statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs) < ABANDONED_AFTER_MS;

  mkdirSync(folder, { recursive: true });
  for (signIn(); readdirSync(folder).some((name) => name !== own && isPresent(name)); signIn()) {
    signOut();
    await sleep(50 + Math.random() * 200);
  }
  const heartbeat = setInterval(signIn, 1000);
  process.once('exit', signOut);
  try {
    await work();
  } finally {
    clearInterval(heartbeat);
    process.off('exit', signOut);
    signOut();
  }
}
