import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { npmCommand } from '../../../bin/lib/npm-command.js';
import type { EngineRecipe } from './engine-recipe.ts';

const ARGS = ['ci', '--ignore-scripts', '--include=optional', '--no-bin-links', '--prefix', '.'];

/** Installs exactly what the lock pins into an empty folder. No package's own script is run. */
export async function installEngine(
  { manifest, lock }: EngineRecipe,
  folder: string,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
): Promise<void> {
  await writeFile(join(folder, 'package.json'), JSON.stringify(manifest));
  await writeFile(join(folder, 'package-lock.json'), JSON.stringify(lock));
  const npm = npmCommand(ARGS, env);
  const options = { cwd: folder, env: npm.env, signal, windowsHide: true };
  await promisify(execFile)(npm.program, npm.args, options).catch((cause) => {
    if (cause.code === 'ENOENT') throw new Error('npm is not on the PATH', { cause });
    const code = /^npm (?:error|ERR!) code (\S+)/m.exec(cause.stderr ?? '')?.[1];
    throw Object.assign(new Error(`npm failed with ${code ?? cause.code}`, { cause }), { code });
  });

  // npm passes over an optional package that it could not fetch, which would leave the engine broken for good.
  for (const name of manifest.beckon?.keep?.[`${process.platform}-${process.arch}`] ?? []) {
    if (!existsSync(join(folder, 'node_modules', name))) throw new Error(`${name} did not arrive`);
  }

  const unwanted = (manifest.beckon?.remove ?? []).map((path) => join(folder, path));
  for (const path of manifest.beckon?.platformFolders ?? []) {
    let parent = join(folder, path);
    for (const ours of [process.platform, process.arch]) {
      const names = await readdir(parent);
      if (!names.includes(ours)) throw new Error(`it has no build for ${process.platform} on ${process.arch}`);
      unwanted.push(...names.filter((name) => name !== ours).map((name) => join(parent, name)));
      parent = join(parent, ours);
    }
  }
  await Promise.all(unwanted.map((path) => rm(path, { recursive: true, force: true })));
}
