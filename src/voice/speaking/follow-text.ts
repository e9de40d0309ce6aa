import { MAX_PHRASE_LENGTH, type Pressure } from './choose-phrase.ts';
import { guessLanguage } from './guess-language.ts';
import { Break, hasWords, type Piece } from './piece.ts';
import { createPieceReader, type PieceReader } from './piece-reader.ts';

/** In a reply's text: no more for now, as a tool is about to run, so say what is buffered. */
export const FLUSH: unique symbol = Symbol('flush');

/** Longer than the time between the tokens of a slow local model. */
const STALL_MS = 250;

export interface FollowedText {
  /** The pieces that the next phrase can be made of. */
  waiting(): { pieces: Piece[]; input: Pressure['input'] };
  /** Of the reply. It is settled before there are any pieces. */
  language(): string;
  take(count: number): Piece[];
  /** Resolves when there is more text, or after `timeoutMs` if some is still unspoken. */
  changed(timeoutMs: number): Promise<void>;
  /** True once all has been taken. Throws if the turn was aborted or the text failed. */
  finished(): boolean;
  stop(): void;
}

/** Reads a reply in the background, so that the model is never held up by the voice. `setting` is `LANGUAGE`. */
export function followText(
  text: AsyncIterable<string | typeof FLUSH>,
  setting: string,
  signal: AbortSignal,
): FollowedText {
  let language = setting;
  let reader: PieceReader | undefined;
  /** The start of the reply, until it shows its language. */
  let opening = '';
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

  function read(part: string, more: boolean): void {
    if (reader) {
      add(reader.push(part));
      return;
    }
    opening += part;
    const guess = opening && guessLanguage(opening, setting, more);
    if (!guess) return;
    language = guess;
    reader = createPieceReader(language);
    add(reader.push(opening));
  }

  function flush(): void {
    read('', false);
    add(reader?.flush() ?? []);
    if (pieces.length > (flushes.at(-1) ?? taken)) flushes.push(pieces.length);
  }

  async function pump(): Promise<void> {
    try {
      for await (const part of text) {
        if (stopped) return;
        if (part === FLUSH) flush();
        else read(part, true);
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
      if (paused && /[.!?…:;]\s*$/.test(opening)) read('', false);
      if (paused) add(reader?.nudge() ?? []);
      const end = Math.min(flushes[0] ?? pieces.length, taken + 2 * MAX_PHRASE_LENGTH);
      const complete = flushes.length > 0 || end < pieces.length;
      return { pieces: pieces.slice(taken, end), input: complete ? 'ended' : paused ? 'paused' : 'flowing' };
    },
    language: () => language,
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
