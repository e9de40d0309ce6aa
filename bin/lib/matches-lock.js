import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Whether all that the lock asks for on this machine is installed. Extra packages do no harm. */
export function matchesLock(folder) {
  // npm writes this record last, so an interrupted install does not count.
  const record = join(folder, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const [installed, locked] = [record, join(folder, 'package-lock.json')].map(
    (path) => JSON.parse(readFileSync(path, 'utf8')).packages,
  );
  const isInstalled = (path) => installed[path]?.version === locked[path].version && existsSync(join(folder, path));
  const isForThisMachine = (path) =>
    locked[path]?.os?.includes(process.platform) && locked[path].cpu?.includes(process.arch);

  return Object.entries(locked).every(([path, entry]) => {
    if (path === '' || entry.optional) return true;
    // Native builds are optional packages. Of those for this machine, npm picks the one for its C library.
    const builds = Object.keys(entry.optionalDependencies ?? {})
      .map((name) => `node_modules/${name}`)
      .filter(isForThisMachine);
    return isInstalled(path) && (builds.length === 0 || builds.some(isInstalled));
  });
}
