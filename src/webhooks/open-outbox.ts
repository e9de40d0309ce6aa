import type { Core } from '../core.ts';
import type { Database } from '../db/schema.ts';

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

export function openOutbox(_core: Omit<Core, 'agent'>): Outbox {
  return { send: async () => {} };
}
