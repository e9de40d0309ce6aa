import { lstatSync, renameSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { SetupError } from '../protocol/setup-error.ts';
import { leavingNothing } from './leaving-nothing.ts';

/** Writes a file that appears only once it is whole and on disk. A bad place is refused before `content` is begun. */
export async function writeWhole(
  path: string,
  content: AsyncIterable<Uint8Array | string> | Iterable<string>,
  { replace = false, mode = 0o600 }: { replace?: boolean; mode?: number },
): Promise<void> {
  const folder = dirname(path);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new SetupError(`There is no folder ${folder}.`);
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile()) throw new SetupError(`${path} is not an ordinary file. Choose another name.`);
  if (existing && !replace) throw new SetupError(`${path} exists already. Choose another name, or add --force.`);
  const draft = `${path}.${process.pid}.part`;
  await leavingNothing(draft, async () => {
    await writeFile(draft, content, { mode, flag: 'wx', flush: true });
    renameSync(draft, path);
  });
}
