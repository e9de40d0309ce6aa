import { z } from 'zod';

/** Microphone frames are mono PCM16 at this rate. */
export const MICROPHONE_RATE = 16_000;

/** The close code for a connection that a newer one has replaced. */
export const CLOSE_EVICTED = 4000;

export const MAX_MESSAGE_CHARACTERS = 100_000;

export const messageText = z
  .string()
  .trim()
  .min(1, 'must not be blank')
  .max(MAX_MESSAGE_CHARACTERS, `must be at most ${MAX_MESSAGE_CHARACTERS} characters`);

export const clientFrame = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('session_select'),
    action: z.enum(['auto', 'new', 'resume']).default('auto'),
    session_id: z.string().nullish(),
    streaming: z.boolean().default(false),
  }),
  z.object({ type: z.literal('command'), command: messageText }),
  z.object({ type: z.literal('confirmation_response'), request_id: z.string(), approve: z.boolean() }),
  z.object({ type: z.literal('mic_mute'), muted: z.boolean() }),
  z.object({ type: z.literal('screen_share'), on: z.boolean() }),
  /** Answers a `screen_request` with a JPEG. */
  z.object({ type: z.literal('screen_frame'), request_id: z.string(), image: z.base64() }),
]);
export type ClientFrame = z.input<typeof clientFrame>;

export const expression = z.enum(['normal', 'smile', 'sad', 'angry', 'surprise', 'scared', 'shy']);
export type Expression = z.infer<typeof expression>;

export const errorKind = z.enum(['auth', 'quota', 'network', 'generic']);
export type ErrorKind = z.infer<typeof errorKind>;

/** What every client gets. */
export const plainEvent = z.discriminatedUnion('type', [
  z.object({ type: z.literal('partial_transcript'), text: z.string() }),
  z.object({ type: z.literal('thinking_start') }),
  z.object({ type: z.literal('thinking_delta'), text: z.string() }),
  z.object({ type: z.literal('thinking_end') }),
  z.object({ type: z.literal('tool_status'), tool: z.string(), status: z.enum(['running', 'done']) }),
  z.object({
    type: z.literal('confirmation_request'),
    request_id: z.string(),
    tool: z.string(),
    args: z.unknown(),
    timeout_seconds: z.number(),
  }),
  z.object({ type: z.literal('confirmation_timeout'), request_id: z.string(), tool: z.string() }),
  z.object({ type: z.literal('audio_start'), text: z.string(), expression, sampleRate: z.number() }),
  z.object({ type: z.literal('audio_chunk'), data: z.string() }),
  z.object({ type: z.literal('audio_end') }),
  z.object({ type: z.literal('interrupt') }),
  z.object({ type: z.literal('error'), kind: errorKind, message: z.string() }),
]);

/** A new trigger's address and secret, and a command that sends it a signal. It is shown once. */
export const revealedSecret = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string(),
  secret: z.string(),
  curl: z.string(),
});
export type RevealedSecret = z.infer<typeof revealedSecret>;

/** What only a client that asked for `streaming` gets. */
export const streamingEvent = z.discriminatedUnion('type', [
  /** The live chat: on connecting, and whenever it is switched or renamed. */
  z.object({ type: z.literal('session'), session_id: z.string(), name: z.string() }),
  /** The owner's words. With `amends`, they replace the previous transcript, which a pause had cut short. */
  z.object({ type: z.literal('transcript'), text: z.string(), amends: z.boolean().optional() }),
  /** One phrase of the reply as written, sent just before its first `audio_chunk`. */
  z.object({ type: z.literal('caption'), text: z.string() }),
  /** Someone may be speaking over the reply: lower its volume until `on` is false or the turn ends. */
  z.object({ type: z.literal('duck'), on: z.boolean() }),
  z.object({ type: z.literal('notification'), id: z.string().optional(), kind: z.string(), text: z.string() }),
  /** A script has muted or unmuted the microphone. */
  z.object({ type: z.literal('mute'), muted: z.boolean() }),
  z.object({ type: z.literal('settings_changed') }),
  /** The model wants to see the screen that the client said it shares. */
  z.object({ type: z.literal('screen_request'), request_id: z.string() }),
  revealedSecret.extend({ type: z.literal('secret') }),
]);

export type ServerEvent = z.infer<typeof plainEvent> | z.infer<typeof streamingEvent>;
