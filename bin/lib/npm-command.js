import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';

// npm hands the options of the command that started Beckon down through the environment.
const OWN_OPTIONS = ['--global=false', '--dry-run=false', '--no-audit', '--no-fund', '--loglevel=error'];

/** How to run npm: its script under this Node, because on Windows `npm` is a batch file that needs a shell. */
export function npmCommand(npmArgs, env = process.env) {
  const args = [...OWN_OPTIONS, ...npmArgs];
  const folders = [dirname(process.execPath), ...(process.env.PATH || '').split(delimiter)];
  const script = [process.env.npm_execpath || '']
    .concat(...folders.map((folder) => [join(folder, 'node_modules/npm/bin/npm-cli.js'), join(folder, 'npm')]))
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .find((path) => basename(path) === 'npm-cli.js');
  // A version manager's shim is a real program, with no script in sight.
  if (!script) return { program: 'npm', args, env };
  // Debian keeps npm's libraries beside it, where only Debian's own Node looks.
  return { program: process.execPath, args: [script, ...args], env: { NODE_PATH: join(script, '../../..'), ...env } };
}
