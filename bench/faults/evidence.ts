import type { Delivery } from '../../src/protocol/deliveries.ts';
import type { Run } from '../../src/protocol/runs.ts';
import type { ChatMessage } from '../../src/protocol/support.ts';

/** Every signal and message carries a mark of its own, such as `<ordered-7 act>`. With `act`, the model calls the action. */
export const markIn = (text: string): string | undefined => text.match(/<\w+-[\d.]+(?: act)?>/g)?.at(-1);
export const acts = (mark: string): boolean => mark.endsWith(' act>');

export interface Signal {
  mark: string;
  ordered: boolean;
  /** Only once Beckon has acknowledged it. */
  runId?: string;
}

export interface Visit {
  id: string;
  /** What Beckon has acknowledged, in order. The first is a question for the bot. */
  messages: string[];
  /** Whether the bot answered that question, as against handing it over. */
  answered: boolean;
  /** The events that the acknowledged calls must cause, in order. */
  events: string[];
}

/** What the senders know. Each list is in the order of sending. */
export interface Sent {
  signals: Signal[];
  visits: Visit[];
  /** How many answers were 503. */
  refusals: number;
  /** Answers that nothing excuses, such as a 500. */
  wrongAnswers: string[];
}

/** What the outside servers saw, in the order of arrival. */
export interface Seen {
  actions: string[];
  events: { id: string; accepted: boolean }[];
}

/** What Beckon's API says afterwards. */
export interface Stored {
  runs: Pick<Run, 'id' | 'input' | 'status' | 'error' | 'steps' | 'finished_at'>[];
  /** Oldest first. */
  deliveries: Pick<Delivery, 'id' | 'event' | 'session_id' | 'status' | 'attempts' | 'body'>[];
  /** By conversation. */
  messages: Record<string, Pick<ChatMessage, 'role' | 'text'>[]>;
}

/** What a fault may rightly lead to. */
export interface Excuses {
  /** A run fails, or a visitor is handed over, because Beckon was stopped inside an outward tool. */
  cutShort?: boolean;
  /** Any run fails. */
  provider?: boolean;
  /** Any question is handed over. */
  handover?: boolean;
  /** An event fails after its four attempts. */
  receiver?: boolean;
}

export interface Evidence {
  sent: Sent;
  seen: Seen;
  stored: Stored;
  excuses: Excuses;
}
