import { rmSync } from 'node:fs';

/** Removes a scratch file or folder when `work` is over, also if the command is interrupted. */
export async function leavingNothing<Result>(path: string, work: () => Promise<Result>): Promise<Result> {
  const remove = (): void => rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', remove);
  try {
    return await work();
  } finally {
    process.off('exit', remove);
    remove();
  }
}
