import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** An error whose message tells the user all they need. */
export class Failure extends Error {}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'];

/** Runs a program in the foreground, passing signals on to it. Gives how it ended, and the signal passed on, if any. */
export function run(program, args, options) {
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  let received;
  const forward = (signal) => {
    received = signal;
    // A Windows console tells every process itself, and `kill` there leaves no time to shut down.
    if (process.platform !== 'win32') child.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new Failure(`Could not run ${program}: ${error.message}`)));
    child.on('exit', (code, signal) => resolve({ code, signal, received }));
  }).finally(() => {
    for (const signal of SIGNALS) process.off(signal, forward);
  });
}
