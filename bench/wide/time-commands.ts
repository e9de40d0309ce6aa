import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { scratchHome } from '../start-process.ts';
import { openOrb } from './open-orb.ts';
import type { Part } from './part.ts';
import { recordSpeech } from './record-speech.ts';
import { TRIGGER_SECRET } from './things.ts';

const BECKON = join(import.meta.dirname, '../../bin/beckon.js');
/** With the reason. */
const UNTIMED = {
  init: 'asks questions',
  listen: 'runs until it is stopped',
  import: "needs Yumii's folder",
  migrate: 'needs a PostgreSQL server',
  help: 'is timed as --help',
};

/** Every command in `beckon --help`, from its start until it exits. */
export async function timeCommands({ start, ids }: Part): Promise<void> {
  const { site, time } = await start();
  await time('beckon, until it is ready', { times: 1, run: async () => ({ ms: site.readyMs }) });
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('BECKON_'));
  const env = { ...Object.fromEntries(inherited), ...site.env, BECKON_SIGNAL_SECRET: TRIGGER_SECRET };
  const cwd = scratchHome();
  const beckon = (...args: string[]) => promisify(execFile)(process.execPath, [BECKON, ...args], { env, cwd });
  const { path: recording } = await recordSpeech(site, 'The parcel has arrived.');
  const commands = [
    ['--help'],
    ['chat', 'Hello'],
    ['chat --chat', ids.chats, 'Hello'],
    ['say', 'Hi.'],
    ['say --out', 'hi.wav', 'Hi.'],
    ['mute'],
    ['transcribe', recording],
    ['signal', ids.triggers, '{}'],
    ['keys list'],
    ['keys create', 'Ann'],
    ['mcp list'],
    ['config list'],
    ['config set', 'PERSONALITY', 'genki'],
    ['models list'],
    ['doctor --offline'],
    ['export', 'export.json'],
    ['backup', 'backup.tar.gz'],
    ['restore', 'backup.tar.gz'],
  ] as [string, ...string[]][];

  const listed = [...(await beckon('--help')).stdout.matchAll(/^ {2}([a-z]+) {2,}/gm)].map(([, name]) => name ?? '');
  const unknown = listed.filter((name) => !(name in UNTIMED) && !commands.some(([words]) => words.startsWith(name)));
  if (unknown.length) throw new Error(`Time or exclude these in bench/wide/time-commands.ts: ${unknown.join(', ')}`);

  const orb = await openOrb(site.url);
  await orb.select();
  for (const [words, ...args] of commands) {
    if (words === 'restore') await orb.close().then(site.stop);
    await time(`beckon ${words}`, { times: 1, run: () => beckon(...words.split(' '), ...args) });
  }
}
