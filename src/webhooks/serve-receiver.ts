import type { Core } from '../core.ts';
import type { Job } from '../queue/queue.ts';
import { attemptDelivery } from './attempt-delivery.ts';
import { type DeliveryLine, type DeliveryRow, receiverTopic } from './delivery-line.ts';

/** For each address, so that one that hangs uses up nothing but its own share. */
const MOST_IN_FLIGHT = 256;
/** Starting a request takes main-thread time, so a backlog starts in small steps. */
const MOST_AT_ONCE = 16;
/** In case a hint was missed. */
const LOOK_AGAIN_MS = 1000;

/** The job of one address: sends what is due until nothing is in flight, and resolves to the time of its next retry. */
export async function serveReceiver(
  { db, bus, bots, http, drain }: Pick<Core, 'db' | 'bus' | 'bots' | 'http' | 'drain'>,
  line: DeliveryLine,
  { key: url, signal, commit }: Job,
): Promise<number | undefined> {
  const inFlight = new Map<string, Promise<void>>();
  let woken = Promise.withResolvers<void>();
  let failure: unknown;

  async function deliver(id: string): Promise<void> {
    const row: DeliveryRow | undefined = await db
      .selectFrom('deliveries')
      .selectAll()
      .where('id', '=', id)
      .where('due_at', '<=', Date.now())
      .executeTakeFirst();
    const bot = row && (await bots.find(row.bot_id));
    if (!row || !bot) return;
    const outcome = await attemptDelivery(http, row, bot.handoff_webhook_secret, signal);
    await commit((trx) => line.record(trx, row, outcome));
  }

  function start(id: string): void {
    const done = deliver(id)
      .catch((error: unknown) => {
        failure = error;
      })
      .finally(() => {
        inFlight.delete(id);
        woken.resolve();
      });
    inFlight.set(id, done);
  }

  /** Resolves to the time of the first event that it has left alone. */
  async function startDue(): Promise<number | undefined> {
    const room = Math.min(MOST_AT_ONCE, MOST_IN_FLIGHT - inFlight.size);
    if (room === 0) return undefined;
    const waiting = await db
      .selectFrom('deliveries')
      .select(['id', 'due_at'])
      .where('url', '=', url)
      .where('due_at', 'is not', null)
      .where('id', 'not in', [...inFlight.keys()])
      .orderBy('due_at')
      .limit(room + 1)
      .$narrowType<{ due_at: number }>()
      .execute();
    const due = waiting.slice(0, room).filter(({ due_at }) => due_at <= Date.now());
    for (const { id } of due) start(id);
    return waiting[due.length]?.due_at;
  }

  const unsubscribe = bus.subscribe(receiverTopic(url), () => woken.resolve());
  try {
    for (;;) {
      signal.throwIfAborted();
      if (failure) throw failure;
      // What is in flight finishes, so that a planned stop sends nothing twice.
      if (drain.begun.aborted) return Date.now();
      woken = Promise.withResolvers();
      const wasIdle = inFlight.size === 0;
      const nextAt = await startDue();
      if (wasIdle && inFlight.size === 0) return nextAt;
      const waitMs = Math.min(LOOK_AGAIN_MS, (nextAt ?? Number.POSITIVE_INFINITY) - Date.now());
      const timer = setTimeout(woken.resolve, Math.max(0, waitMs));
      await woken.promise;
      clearTimeout(timer);
      // Lets the rest of a group commit's results arrive, so that they share one look.
      await new Promise(setImmediate);
    }
  } finally {
    unsubscribe();
    await Promise.all(inFlight.values());
  }
}
