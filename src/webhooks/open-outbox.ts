import type { Core } from '../core.ts';
import type { Database } from '../db/schema.ts';
import { daysAgo, keepPruned } from '../queue/keep-pruned.ts';
import { createDeliveryLine } from './delivery-line.ts';
import { deliveryRoutes } from './delivery-routes.ts';
import { pruneDeliveries } from './prune-deliveries.ts';
import { serveReceiver } from './serve-receiver.ts';

export interface OutgoingEvent {
  botId: string;
  url: string;
  /** Events with the same key go out in order. */
  orderKey: string;
  sessionId?: string;
  /** Sent as JSON, signed with the bot's `handoff_webhook_secret`. */
  body: { event: string } & Record<string, unknown>;
}

export interface Outbox {
  /** Stores an event in the transaction of its cause. */
  send(trx: Database, event: OutgoingEvent): Promise<void>;
}

/** One job serves one address, however many events it has. */
const MOST_RECEIVERS_AT_ONCE = 500;

export function openOutbox(core: Omit<Core, 'agent'>): Outbox {
  const { queue } = core;
  const line = createDeliveryLine(core);
  queue.work('deliveries', MOST_RECEIVERS_AT_ONCE, (job) => serveReceiver(core, line, job), { drains: true });
  keepPruned(core, 'deliveries', (trx) => pruneDeliveries(trx, daysAgo(core.settings.get('DELIVERY_RETENTION_DAYS'))));
  core.listeners.dashboard((app) => deliveryRoutes(app, core, line));
  return { send: async (trx, event) => void (await line.add(trx, event)) };
}
