import type { Selectable } from 'kysely';
import type { Core } from '../core.ts';
import { newId } from '../db/new-id.ts';
import type { Database, Tables } from '../db/schema.ts';
import type { Outcome } from './attempt-delivery.ts';
import type { OutgoingEvent } from './open-outbox.ts';

export type DeliveryRow = Selectable<Tables['deliveries']>;

/** Keeps each key's events in order, by giving a time to only one of them. Changes are published on `deliveries`. */
export interface DeliveryLine {
  /** Resolves to the delivery's id. */
  add(trx: Database, event: OutgoingEvent): Promise<string>;
  /** Stores an attempt, and sets the next one or lets the key's next event go. */
  record(trx: Database, row: DeliveryRow, outcome: Outcome): Promise<void>;
  /** Puts a finished delivery in line again, with all its retries. False when it is still pending. */
  redeliver(trx: Database, row: DeliveryRow, url: string): Promise<boolean>;
}

const RETRY_DELAYS_MS = [1000, 5000, 25_000];
const LOGGED_ATTEMPTS = 50;

/** The topic that tells whoever is serving this address that it has more to send. */
export const receiverTopic = (url: string): string => `receiver ${url}`;

export function createDeliveryLine({ queue, bus, notify }: Pick<Core, 'queue' | 'bus' | 'notify'>): DeliveryLine {
  const pendingOf = (trx: Database, key: string) =>
    trx.selectFrom('deliveries').select(['id', 'url']).where('order_key', '=', key).where('status', '=', 'pending');

  async function wake(trx: Database, url: string): Promise<void> {
    await queue.enqueue(trx, 'deliveries', url);
    bus.publishOnCommit(trx, receiverTopic(url));
  }

  /** Now, unless the key has another event under way. */
  async function dueAt(trx: Database, key: string, url: string): Promise<number | null> {
    if (await pendingOf(trx, key).limit(1).executeTakeFirst()) return null;
    await wake(trx, url);
    return Date.now();
  }

  return {
    async add(trx, { botId, url, orderKey, sessionId, body }) {
      const id = newId('dlv');
      await trx
        .insertInto('deliveries')
        .values({
          id,
          bot_id: botId,
          url,
          order_key: orderKey,
          session_id: sessionId,
          event: body.event,
          body: JSON.stringify(body),
          status: 'pending',
          due_at: await dueAt(trx, orderKey, url),
          created_at: new Date().toISOString(),
        })
        .execute();
      bus.publishOnCommit(trx, 'deliveries', id);
      return id;
    },

    async record(trx, row, { attempt, retryable }) {
      const delayMs = retryable ? RETRY_DELAYS_MS[row.failures] : undefined;
      const status = attempt.error === null ? 'delivered' : delayMs ? 'pending' : 'failed';
      const { numUpdatedRows } = await trx
        .updateTable('deliveries')
        .set({
          status,
          due_at: delayMs ? Date.now() + delayMs : null,
          attempts: row.attempts + 1,
          failures: row.failures + Number(status !== 'delivered'),
          attempt_log: JSON.stringify([...JSON.parse(row.attempt_log), attempt].slice(-LOGGED_ATTEMPTS)),
        })
        .where('id', '=', row.id)
        .executeTakeFirst();
      bus.publishOnCommit(trx, 'deliveries', row.id);
      if (status === 'pending' || !numUpdatedRows) return;

      if (status === 'failed') {
        // Only the host, since the rest of an address often holds a secret.
        const what = `The event "${row.event}" could not be delivered to ${URL.parse(row.url)?.host}.`;
        const why = attempt.http_status ? `The receiver answered ${attempt.http_status}.` : attempt.error;
        await notify(trx, 'delivery_failed', `${what} ${why} You can send it again from the delivery log.`);
      }
      const next = await pendingOf(trx, row.order_key).orderBy('seq').limit(1).executeTakeFirst();
      if (!next) return;
      await trx.updateTable('deliveries').set({ due_at: Date.now() }).where('id', '=', next.id).execute();
      if (next.url !== row.url) await wake(trx, next.url);
    },

    async redeliver(trx, { id, order_key }, url) {
      const { numUpdatedRows } = await trx
        .updateTable('deliveries')
        .set({ status: 'pending', failures: 0, url, due_at: await dueAt(trx, order_key, url) })
        .where('id', '=', id)
        .where('status', '!=', 'pending')
        .executeTakeFirst();
      bus.publishOnCommit(trx, 'deliveries', id);
      return numUpdatedRows > 0;
    },
  };
}
