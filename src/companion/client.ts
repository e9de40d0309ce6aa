import { type ServerEvent, streamingEvent } from '../protocol/frames.ts';

/** The far end of the socket. */
export interface Client {
  readonly streaming: boolean;
  /** Leaves out the events that a plain client does not know. */
  send(event: ServerEvent): void;
  /** The earliest time for the next `audio_start`. */
  restsUntil(): number;
}

const STREAMING_ONLY = new Set<string>(streamingEvent.options.map((option) => option.shape.type.value));
/** A plain client may still be tidying up after one reply, and would lose the start of the next. */
const PLAIN_REST_MS = 450;

export function createClient(streaming: boolean, write: (event: ServerEvent) => void): Client {
  let restsUntil = 0;
  return {
    streaming,
    send(event) {
      if (!streaming && STREAMING_ONLY.has(event.type)) return;
      write(event);
      // A little more, so that the rest is whole by the client's clock too.
      if (!streaming && event.type === 'audio_end') restsUntil = performance.now() + PLAIN_REST_MS + 15;
    },
    restsUntil: () => restsUntil,
  };
}
