import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';

/**
 * How to run npm: its script under this Node, because on Windows `npm` is a batch file that needs a shell.
 * @param {string[]} args
 * @returns {[string, string[]]} a program and its arguments
 */
export function npmCommand(args) {
  const folders = [dirname(process.execPath), ...(process.env.PATH || '').split(delimiter)];
  const script = [process.env.npm_execpath || '']
    .concat(...folders.map((folder) => [join(folder, 'node_modules/npm/bin/npm-cli.js'), join(folder, 'npm')]))
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .find((path) => basename(path) === 'npm-cli.js');
  // A version manager's shim is a real program, with no script in sight.
  return script ? [process.execPath, [script, ...args]] : ['npm', args];
}
