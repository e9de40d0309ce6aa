import { z } from 'zod';
import { pageQuery } from './page.ts';

/*
 * Visitors call the public listener. Every call under /v1/sessions/{sid} needs "Authorization: Bearer TOKEN", and is a
 * 401 for a wrong token, or a 404 when the conversation is gone or its bot is no longer public: start a new one then.
 * A 429 has a Retry-After header, in seconds. Every error is `{detail}`. All text here is plain and untrusted.
 *
 *   GET  /v1/bots/{id}                                     → publicBot
 *   POST /v1/bots/{id}/sessions        newSession          → 201 createdSession
 *   POST /v1/sessions/{sid}/messages   visitorMessage      → visitorAnswer, once the bot has finished; 409 when full
 *   GET  /v1/sessions/{sid}/messages   ?after=SEQ          → visitorMessages
 *   GET  /v1/sessions/{sid}/events     ?after=SEQ          → a stream of visitorEvent
 *   POST /v1/sessions/{sid}/escalate                       → visitorState
 *   POST /v1/sessions/{sid}/email      leftEmail           → visitorState
 *   POST /v1/sessions/{sid}/read       readMark            → visitorState
 *
 * Operators call either listener, under /v1/dashboard; on the public one with "Authorization: Bearer KEY".
 *
 *   GET    /sessions                   sessionQuery        → page(sessionSummary), newest first
 *   GET    /sessions/events                                → a stream of operatorEvent
 *   GET    /sessions/{sid}             ?after=SEQ          → sessionDetail
 *   POST   /sessions/{sid}/takeover    takeover            → sessionSummary; 409 when someone else has it
 *   POST   /sessions/{sid}/messages    operatorMessage     → chatMessage
 *   POST   /sessions/{sid}/resolve                         → sessionSummary
 *   POST   /sessions/{sid}/read        readMark            → sessionSummary
 *   DELETE /sessions/{sid}                                 → deleted; 403 for an operator key
 *   POST   /bots/{id}/try              trial               → trialAnswer; not for an operator key
 *
 * A stream is server-sent events, read with `fetch` so that it can carry the header. Each event is "event: TYPE" and
 * one "data:" line of JSON that repeats the `type`. A comment line comes every HEARTBEAT_MS. A stream may end at any
 * time: open it again.
 */

export const HEARTBEAT_MS = 20_000;

const line = (most: number): z.ZodString =>
  z
    .string()
    .max(most)
    .regex(/^\P{Cc}*$/u, 'must be one line');
const words = z.string().refine((text) => text.trim() !== '', 'must not be blank');
const seq = z.number().int().min(0).max(2_000_000_000);
/** Any string that is new for each message, such as a UUID. Sending it again stores nothing, and gets the same reply. */
const clientId = line(200).min(1).nullish();

/** `escalated`: with a person, or waiting for one. After `resolved`, the visitor's next message goes to the bot. */
export const sessionStatus = z.enum(['bot', 'escalated', 'resolved']);
export type SessionStatus = z.infer<typeof sessionStatus>;

export const handoverReason = z.enum(['asked', 'stuck', 'model_failed', 'budget_spent', 'operator']);
export type HandoverReason = z.infer<typeof handoverReason>;

/** `url` is set for a web page, and is then http or https. */
export const source = z.object({ document_id: z.string(), title: z.string(), url: z.string().nullable() });
export type Source = z.infer<typeof source>;

export const chatMessage = z.object({
  /** Counts from 1 in each conversation, with no gaps. */
  seq: z.number(),
  role: z.enum(['visitor', 'bot', 'operator', 'event']),
  /** For an `event`: `escalated`, `joined` or `resolved`. A page shows its own words for it. */
  text: z.string(),
  at: z.string(),
  /** The operator's name, on their messages and on `joined`. */
  operator: z.string().nullable(),
  /** What a bot's message drew on. */
  sources: z.array(source),
  client_id: z.string().nullable(),
});
export type ChatMessage = z.infer<typeof chatMessage>;

export const sessionParams = z.object({ sid: z.string() });
export const afterQuery = z.object({ after: z.coerce.number().pipe(seq).default(0) });

/** Everything up to this message has been seen; without `seq`, everything so far. */
export const readMark = z.object({ seq: seq.optional() }).nullish();

// Visitors

export const publicBot = z.object({
  id: z.string(),
  name: z.string(),
  max_message_characters: z.number(),
  /** Someone has the inbox open. */
  operator_present: z.boolean(),
});
export type PublicBot = z.infer<typeof publicBot>;

export const visitorIdentity = z.object({
  id: z.union([line(200), z.int().transform(String)]).nullish(),
  name: line(200).nullish(),
  email: line(254).nullish(),
});

/**
 * The site's server signs a visitor with the bot's `visitor_secret`, joining three lines of UTF-8, each empty if missing:
 *
 *   visitor_signature = hex(HMAC-SHA256(visitor_secret, id + "\n" + name + "\n" + email))
 *
 * A wrong signature is a 401. A visitor without one is shown as unverified, and no action can use their identity.
 */
export const newSession = z
  .object({ visitor: visitorIdentity.nullish(), visitor_signature: z.string().max(200).nullish() })
  .nullish();

export const createdSession = z.object({ session_id: z.string(), token: z.string() });
export type CreatedSession = z.infer<typeof createdSession>;

/** Longer than the bot's `max_message_characters` is a 400. A conversation of 2,000 messages is full, a 409: start another. */
export const visitorMessage = z.object({ text: words, client_id: clientId });

/** The message and the answer come on the stream too. With `escalated`, an `answer` is the bot's last words. */
export const visitorAnswer = z.object({
  status: z.enum(['bot', 'escalated']),
  answer: z.string().nullable(),
  sources: z.array(source),
  /** Of the visitor's own message. */
  seq: z.number(),
});
export type VisitorAnswer = z.infer<typeof visitorAnswer>;

export const visitorState = z.object({
  status: sessionStatus,
  /** The operator who has the conversation. */
  assignee: z.string().nullable(),
  operator_present: z.boolean(),
  /** The bot is working on an answer. */
  answering: z.boolean(),
  /** Mail is set up, so it is worth offering to leave an address. */
  can_email: z.boolean(),
  /** Where unread replies are sent. */
  email: z.string().nullable(),
  /** The last message that the visitor has marked as read. */
  read_seq: z.number(),
});
export type VisitorState = z.infer<typeof visitorState>;

export const visitorMessages = visitorState.extend({ items: z.array(chatMessage) });
export type VisitorMessages = z.infer<typeof visitorMessages>;

/** Operators' replies that are not marked as read within two minutes are sent there. `null` takes the address back. */
export const leftEmail = z.object({ email: z.email('must be an e-mail address').max(254).nullable() });

/** A stream begins with the messages after `Last-Event-ID` (or `?after=`, or else all of them), and then a `status`. */
export const visitorEvent = z.discriminatedUnion('type', [
  /** A stored message, from anyone. Only these have an "id:" line, which is their `seq`. A bot's replaces the draft. */
  chatMessage.extend({ type: z.literal('message') }),
  /** Whenever any of it changes. Once `answering` is false, any draft is void. */
  visitorState.extend({ type: z.literal('status') }),
  /** More of the answer that the bot is writing: add it to the draft. */
  z.object({ type: z.literal('token'), text: z.string() }),
  /** Replaces the draft: with all of it so far on a stream that opens midway, or with nothing when the bot starts over. */
  z.object({ type: z.literal('draft'), text: z.string() }),
]);
export type VisitorEvent = z.infer<typeof visitorEvent>;

// Operators

export const sessionQuery = pageQuery.extend({
  bot_id: z.string().optional(),
  status: sessionStatus.optional(),
  /** By `activity`, one that gets a message moves to the front, past a reader who is paging: follow the stream too. */
  order: z.enum(['created', 'activity']).optional(),
});
export type SessionQuery = z.output<typeof sessionQuery>;

export const sessionSummary = z.object({
  session_id: z.string(),
  bot_id: z.string(),
  bot_name: z.string(),
  status: sessionStatus,
  /** Why it was last handed over. */
  reason: handoverReason.nullable(),
  assignee: z.string().nullable(),
  /** Unless `verified`, this is only what the visitor's browser claims. */
  visitor: z
    .object({
      id: z.string().nullable(),
      name: z.string().nullable(),
      email: z.string().nullable(),
      verified: z.boolean(),
    })
    .nullable(),
  /** The address that the visitor left for replies. Nobody has checked it. */
  email: z.string().nullable(),
  /** The start of the last message that is not an event. */
  preview: z.string(),
  /** How many of the visitor's messages no operator has read. Operators share one mark. */
  unread: z.number(),
  /** Since when the visitor has waited for a person's reply; null when they are not waiting. */
  waiting_since: z.string().nullable(),
  last_seq: z.number(),
  created_at: z.string(),
  updated_at: z.string(),
});
export type SessionSummary = z.infer<typeof sessionSummary>;

export const sessionDetail = sessionSummary.extend({ messages: z.array(chatMessage) });
export type SessionDetail = z.infer<typeof sessionDetail>;

/** Shown to the visitor. It defaults to the key's name, or to "Owner" on the owner listener. */
const operator = line(200).trim().min(1, 'must not be blank').nullish();

/** Takes a conversation from the bot, from the waiting list or, with `force`, from another operator. */
export const takeover = z.object({ operator, force: z.boolean().optional() }).nullish();

/** Replying takes over a conversation that nobody has, and marks it as read. It leaves another's assignment alone. */
export const operatorMessage = z.object({ text: words.max(20_000), operator, client_id: clientId });

/** An operator counts as present while this stream is open. It ends when its key is revoked. */
export const operatorEvent = z.discriminatedUnion('type', [
  /** First, with this operator's default name; and again when the list should be read anew. Read the list after it. */
  z.object({ type: z.literal('ready'), operator: z.string() }),
  /** A conversation has changed. If it is open and `last_seq` has grown, read the rest with `?after=`. */
  sessionSummary.extend({ type: z.literal('session') }),
  z.object({ type: z.literal('deleted'), session_id: z.string() }),
]);
export type OperatorEvent = z.infer<typeof operatorEvent>;

/** What a bot would say to a visitor, public or not. The last message is the visitor's. Nothing is stored or handed over. */
export const trial = z.object({
  messages: z
    .array(z.object({ role: z.enum(['visitor', 'bot']), text: words }))
    .max(200)
    .refine((messages) => messages.at(-1)?.role === 'visitor', "must end with a visitor's message"),
});

export const trialAnswer = z.object({
  answer: z.string().nullable(),
  sources: z.array(source),
  /** Why a real conversation would have been handed over. */
  handover: handoverReason.nullable(),
  /** What went wrong, with `model_failed`. */
  error: z.string().nullable(),
});
export type TrialAnswer = z.infer<typeof trialAnswer>;
