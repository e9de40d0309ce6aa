import type { Core } from '../../core.ts';
import { findTrigger, type StoredTrigger } from '../stored-trigger.ts';

/** Covers a hint that the bus has missed. */
const MAX_AGE_MS = 1000;

/** With `fresh`, it reads the database whatever it remembers. */
export type TriggerOf = (id: string, fresh?: boolean) => Promise<StoredTrigger | undefined>;

/** Lets a signature be checked without a query. Unknown ids are not kept, so strangers cannot fill it. */
export function createTriggerCache({ db, bus }: Pick<Core, 'db' | 'bus'>): TriggerOf {
  const entries = new Map<string, { until: number; trigger: Promise<StoredTrigger | undefined> }>();
  for (const topic of ['triggers', 'bots']) bus.subscribe(topic, () => entries.clear());

  return (id, fresh) => {
    const entry = entries.get(id);
    if (!fresh && entry && entry.until > performance.now()) return entry.trigger;
    const trigger = findTrigger(db, id);
    entries.set(id, { until: performance.now() + MAX_AGE_MS, trigger });
    trigger.then(
      (found) => found || entries.delete(id),
      () => entries.delete(id),
    );
    return trigger;
  };
}
