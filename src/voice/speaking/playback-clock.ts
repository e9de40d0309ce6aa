/** Where a client that plays chunks back to back has got to. Times are those of `performance.now()`. */
export interface PlaybackClock {
  /** The next slice of the reply has gone out; its audio, if any, follows. */
  phrase(text: string, now: number): void;
  /** A chunk has gone out. A `pause` is the silence after a phrase. */
  audio(durationMs: number, pause: boolean, now: number): void;
  /** No more audio will come for the last phrase. */
  finish(): void;
  /** When the first sound went out. */
  startedAt(): number | undefined;
  endsAt(): number;
  /** How many characters of the reply had been heard by then, up to the end of a word. */
  heardBy(time: number): number;
  /** The phrases that were sounding at any time between these two. */
  saidBetween(from: number, to: number): string;
}

interface Phrase {
  text: string;
  start: number;
  end: number;
  sounded: boolean;
  whole: boolean;
}

/** The least that a phrase can take, while the rest of its audio is still being made. */
const MS_PER_CHARACTER = 55;
/** A word counts as heard once this much of it has been played. */
const WORD_SHARE = 0.6;

function charactersHeard({ text, start, end, whole }: Phrase, time: number): number {
  const duration = whole ? end - start : Math.max(end - start, text.length * MS_PER_CHARACTER);
  const reached = ((Math.min(time, end) - start) / duration) * text.trimEnd().length;
  const word = [...text.matchAll(/\S+/g)].findLast((match) => match.index + match[0].length * WORD_SHARE <= reached);
  return word ? word.index + word[0].length : 0;
}

export function createPlaybackClock(): PlaybackClock {
  const phrases: Phrase[] = [];
  let startedAt: number | undefined;
  let endsAt = 0;

  function finish(): void {
    const last = phrases.at(-1);
    if (last) last.whole = true;
  }

  return {
    phrase(text, now) {
      finish();
      const start = Math.max(endsAt, now);
      phrases.push({ text, start, end: start, sounded: false, whole: false });
    },
    audio(durationMs, pause, now) {
      const start = Math.max(endsAt, now);
      startedAt ??= start;
      endsAt = start + durationMs;
      const last = phrases.at(-1);
      if (pause || !last) return finish();
      if (!last.sounded) Object.assign(last, { start, sounded: true });
      last.end = endsAt;
    },
    finish,
    startedAt: () => startedAt,
    endsAt: () => endsAt,
    heardBy(time) {
      let characters = 0;
      for (const phrase of phrases) {
        if (!phrase.whole || time < phrase.end) return characters + charactersHeard(phrase, time);
        characters += phrase.text.length;
      }
      return characters;
    },
    saidBetween: (from, to) =>
      phrases
        .filter(({ sounded, start, end }) => sounded && start <= to && end >= from)
        .map(({ text }) => text)
        .join(' '),
  };
}
