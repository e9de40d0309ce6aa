import { MAX_PHRASE_LENGTH, type Pressure } from './choose-phrase.ts';
import { Break, hasWords, type Piece } from './piece.ts';
import { createPieceReader } from './piece-reader.ts';

/** In a reply's text: no more for now, as a tool is about to run, so say what is buffered. */
export const FLUSH: unique symbol = Symbol('flush');

/** Longer than the time between the tokens of a slow local model. */
const STALL_MS = 250;

export interface FollowedText {
  /** The pieces that the next phrase can be made of. */
  waiting(): { pieces: Piece[]; input: Pressure['input'] };
  take(count: number): Piece[];
  /** Resolves when there is more text, or after `timeoutMs` if some is still unspoken. */
  changed(timeoutMs: number): Promise<void>;
  /** True once all has been taken. Throws if the turn was aborted or the text failed. */
  finished(): boolean;
  stop(): void;
}

/** Reads a reply in the background, so that the model is never held up by the voice. */
export function followText(text: AsyncIterable<string | typeof FLUSH>, signal: AbortSignal): FollowedText {
  const reader = createPieceReader();
  const pieces: Piece[] = [];
  /** The counts of pieces at which the text was flushed, and which have not been reached. */
  const flushes: number[] = [];
  let taken = 0;
  let lastTextAt = performance.now();
  let ended = false;
  let stopped = false;
  let failure: { error: unknown } | undefined;
  let wake = (): void => {};
  const onAbort = (): void => wake();

  function add(more: Piece[]): void {
    for (const piece of more) {
      const last = pieces.length > (flushes.at(-1) ?? taken) ? pieces.at(-1) : undefined;
      // Closing marks join the piece before them, as does a run of silent pieces, however long.
      if (
        last &&
        !hasWords(piece.said) &&
        (piece.after !== Break.none || !hasWords(last.said)) &&
        last.said.length < 80
      ) {
        last.written += piece.written;
        last.said = (last.said + piece.said).replace(/ +$/, ' ');
        last.after = Math.max(last.after, piece.after) as Break;
      } else pieces.push(piece);
    }
  }

  function flush(): void {
    add(reader.flush());
    if (pieces.length > (flushes.at(-1) ?? taken)) flushes.push(pieces.length);
  }

  async function pump(): Promise<void> {
    try {
      for await (const part of text) {
        if (stopped) return;
        if (part === FLUSH) flush();
        else add(reader.push(part));
        lastTextAt = performance.now();
        wake();
      }
      flush();
      ended = true;
    } catch (error) {
      failure = { error };
    }
    wake();
  }

  signal.addEventListener('abort', onAbort);
  void pump();

  return {
    waiting() {
      const paused = performance.now() - lastTextAt >= STALL_MS;
      if (paused) add(reader.nudge());
      const end = Math.min(flushes[0] ?? pieces.length, taken + 2 * MAX_PHRASE_LENGTH);
      const complete = flushes.length > 0 || end < pieces.length;
      return { pieces: pieces.slice(taken, end), input: complete ? 'ended' : paused ? 'paused' : 'flowing' };
    },
    take(count) {
      taken += count;
      if (flushes[0] === taken) flushes.shift();
      return pieces.slice(taken - count, taken);
    },
    async changed(timeoutMs) {
      const woken = Promise.withResolvers<void>();
      wake = woken.resolve;
      const unspoken = taken < pieces.length || performance.now() - lastTextAt < STALL_MS + timeoutMs;
      const timer = unspoken ? setTimeout(wake, timeoutMs) : undefined;
      await woken.promise;
      clearTimeout(timer);
    },
    finished() {
      signal.throwIfAborted();
      if (failure) throw failure.error;
      return ended && taken === pieces.length;
    },
    stop() {
      stopped = true;
      signal.removeEventListener('abort', onAbort);
    },
  };
}
