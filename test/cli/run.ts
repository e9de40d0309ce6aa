import { expect, onTestFinished } from 'vitest';
import { spawnBeckon } from '../support/start-beckon.ts';

/** A command that is still running, with its two outputs kept apart. */
export function start(user, args, env = {}) {
  const { child, exited } = spawnBeckon(user, args, env);
  const command = { child, exited, out: '', err: '' };
  child.stdout.on('data', (text) => {
    command.out += text;
  });
  child.stderr.on('data', (text) => {
    command.err += text;
  });
  child.stdin.on('error', () => {});
  onTestFinished(() => void child.kill());
  return command;
}

/** Runs a command in this user's home to its end. */
export async function run(user, args, { input = '', env = {} } = {}) {
  const command = start(user, args, env);
  command.child.stdin.end(input);
  const code = await command.exited;
  return { code, out: command.out, err: command.err };
}

/** What a command that must succeed prints under `--json`. */
export async function json(user, args, options = undefined) {
  const { code, out, err } = await run(user, [...args, '--json'], options);
  if (code !== 0) throw new Error(`${args.join(' ')} ended with ${code}: ${err}${out}`);
  return JSON.parse(out);
}

/** Matches a result that failed with this code and message, and showed no stack. */
export const failure = (code, message) => ({
  code,
  out: expect.any(String),
  err: expect.stringMatching(new RegExp(`^(?![^]*\\n\\s+at )[^]*(?:${message.source})`)),
});
