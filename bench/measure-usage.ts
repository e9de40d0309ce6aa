import { readdir, readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import pidtree from 'pidtree';
import pidusage from 'pidusage';

export interface Usage {
  processes: number;
  percentOfOneCore: number;
  /** Resident memory, in which pages that the processes share count once for each. */
  memoryMb: number;
  /** The proportional set size, in which shared pages count once. NaN except on Linux. */
  proportionalMb: number;
}

const readIfThere = (path: string): Promise<string> => readFile(path, 'utf8').catch(() => '');

export const familyOf = (pid: number): Promise<number[]> => pidtree(pid, { root: true });

async function total(pids: number[], field: 'ctime' | 'memory'): Promise<number> {
  const stats = Object.values(await pidusage(pids));
  pidusage.clear();
  return stats.reduce((sum, usage) => sum + usage[field], 0);
}

/** The CPU that these processes use over the next `ms`, as a percentage of one core. */
export async function measureCpu(pids: number[], ms: number): Promise<number> {
  const [before, start] = [await total(pids, 'ctime'), performance.now()];
  await sleep(ms);
  return (100 * ((await total(pids, 'ctime')) - before)) / (performance.now() - start);
}

/** Whether a thread of these processes is running or waiting for a core. Only Linux tells. */
export async function wantsCpu(pids: number[]): Promise<boolean> {
  for (const pid of pids) {
    const threads = await readdir(`/proc/${pid}/task`).catch(() => []);
    const stats = await Promise.all(threads.map((thread) => readIfThere(`/proc/${pid}/task/${thread}/stat`)));
    if (stats.some((stat) => stat.includes(') R '))) return true;
  }
  return false;
}

async function proportionalBytes(pid: number): Promise<number> {
  const rollup = await readIfThere(`/proc/${pid}/smaps_rollup`);
  return 1024 * Number(rollup.match(/^Pss: +(\d+) kB/m)?.[1]);
}

/** What a process and all its descendants use over the next `ms`. */
export async function measureUsage(pid: number, ms: number): Promise<Usage> {
  const pids = await familyOf(pid);
  return {
    processes: pids.length,
    percentOfOneCore: await measureCpu(pids, ms),
    memoryMb: (await total(pids, 'memory')) / 1e6,
    proportionalMb: (await Promise.all(pids.map(proportionalBytes))).reduce((sum, bytes) => sum + bytes) / 1e6,
  };
}
