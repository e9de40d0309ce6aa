import { setTimeout as sleep } from 'node:timers/promises';
import pidtree from 'pidtree';
import pidusage from 'pidusage';

export interface Usage {
  processes: number;
  percentOfOneCore: number;
  /** Resident memory, in which pages that the processes share count once for each. */
  memoryMb: number;
}

/** What a process and all its descendants use over the next `ms`. */
export async function measureUsage(pid: number, ms: number): Promise<Usage> {
  const pids = await pidtree(pid, { root: true });
  const total = async (field: 'ctime' | 'memory'): Promise<number> =>
    Object.values(await pidusage(pids)).reduce((sum, stats) => sum + stats[field], 0);
  const [before, start] = [await total('ctime'), performance.now()];
  await sleep(ms);
  const percentOfOneCore = (100 * ((await total('ctime')) - before)) / (performance.now() - start);
  const memoryMb = (await total('memory')) / 1e6;
  pidusage.clear();
  return { processes: pids.length, percentOfOneCore, memoryMb };
}
