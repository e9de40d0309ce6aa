import type { PoolConfig } from 'pg';
import { type Bus, createBus } from './bus.ts';
import { createQueue, type Queue, type QueueParts } from './queue.ts';

export interface SharedQueue {
  config: PoolConfig;
  /** The same at each start on one home. */
  node: string;
  leaseMs: number;
}

/** The queue and the bus: of this process alone or, with `shared`, of all nodes on that PostgreSQL database. */
export async function openQueue(
  parts: Pick<QueueParts, 'db' | 'commit' | 'log'>,
  shared: SharedQueue | undefined,
  onStop: (cleanup: () => Promise<void>) => void,
): Promise<{ queue: Queue; bus: Bus }> {
  if (!shared) {
    const bus = createBus();
    return { bus, queue: createQueue({ ...parts, bus }) };
  }
  const [{ openPostgresBus }, { openBossJobs }] = await Promise.all([
    import('./postgres-bus.ts'),
    import('./boss-jobs.ts'),
  ]);
  const bus = await openPostgresBus(shared.config, parts.log);
  onStop(bus.close);
  const store = await openBossJobs({ ...shared, log: parts.log });
  onStop(store.close);
  return { bus, queue: createQueue({ ...parts, bus, store }) };
}
