import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { join } from 'node:path';
import { root, run } from './run.js';

/** Runs one step in the checkout and says whether it succeeded. An interrupted step ends the whole command. */
export async function runStep(program, args, options) {
  const { code, received } = await run(program, args, { cwd: root, ...options });
  if (received) process.exit(128 + constants.signals[received]);
  return code === 0;
}

/** Runs a dependency's command as a step, under this Node and without a shell. */
export function runTool(packageName, args, options) {
  const folder = join(root, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return runStep(process.execPath, [join(folder, Object.values(bin)[0]), ...args], options);
}

/** Keeps standard output for the command that the user asked for. */
export const ON_STDERR = ['ignore', 2, 2];
