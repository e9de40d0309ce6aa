import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The `beckon` field of an engine's package.json. */
interface Trimming {
  /** The engine's name in progress and errors. */
  label?: string;
  /** Optional packages that are not to be downloaded: names, or a prefix and `*`. */
  omit?: string[];
  /** Exceptions to `omit`, by `<process.platform>-<process.arch>`. */
  keep?: Record<string, string[]>;
  /** Folders laid out as `<platform>/<arch>/`, of which only this machine's part stays. */
  platformFolders?: string[];
  /** Files and folders to delete after installing. */
  remove?: string[];
}

export interface EngineRecipe {
  manifest: { beckon?: Trimming };
  lock: { packages: Record<string, { os?: string[] }> };
  /** Differs whenever the installed files would. */
  hash: string;
}

export function readEngineRecipe(folder: string): EngineRecipe {
  const read = <T>(name: string): T => JSON.parse(readFileSync(join(folder, name), 'utf8'));
  const manifest = read<EngineRecipe['manifest']>('package.json');
  const lock = read<EngineRecipe['lock']>('lock.json');
  const machine = `${process.platform}-${process.arch}`;
  const { omit = [], keep = {}, platformFolders, remove } = manifest.beckon ?? {};
  for (const [path, entry] of Object.entries(lock.packages)) {
    const name = path.split('node_modules/').at(-1) ?? '';
    const listed = omit.some((rule) => (rule.endsWith('*') ? name.startsWith(rule.slice(0, -1)) : name === rule));
    // npm skips an optional package that is meant for another system.
    if (listed && !keep[machine]?.includes(name)) entry.os = [`!${process.platform}`];
  }
  const hash = createHash('sha256').update(JSON.stringify([machine, lock, platformFolders, remove]));
  return { manifest, lock, hash: hash.digest('hex').slice(0, 12) };
}
