import type { SpokenReply } from './spoken-reply.ts';

/** Mixes Beckon's own words into a reply that the model is writing. The chat keeps only the model's. */
export interface Asides {
  /** Says the model's words. */
  relay(text: string): void;
  say(words: string): void;
  /** Keeps a slow tool from being dead air, until `stopFilling`. */
  fillSilence(): void;
  stopFilling(): void;
  /** How many of the first so many spoken characters are the model's. */
  modelsShareOf(characters: number): number;
}

const SLOW_TOOL_MS = 1200;
const STILL_SLOW_MS = 10_000;

/** Unless `aloud`, only the model's words are said. */
export function createAsides(reply: SpokenReply, aloud: boolean): Asides {
  const places: { offset: number; length: number }[] = [];
  let spokenLength = 0;
  let timer: NodeJS.Timeout | undefined;

  function relay(text: string): void {
    spokenLength += text.length;
    reply.say(text);
  }

  function say(words: string): void {
    if (!aloud) return;
    places.push({ offset: spokenLength, length: words.length + 2 });
    relay(` ${words} `);
    reply.flush();
  }

  function sayWhenQuiet(words: string): void {
    const untilQuiet = reply.clock.endsAt() + SLOW_TOOL_MS - performance.now();
    if (untilQuiet > 0) {
      timer = setTimeout(sayWhenQuiet, untilQuiet, words);
      return;
    }
    say(words);
    timer = setTimeout(sayWhenQuiet, STILL_SLOW_MS, 'Still on it.');
  }

  return {
    relay,
    say,
    fillSilence() {
      timer = setTimeout(sayWhenQuiet, SLOW_TOOL_MS, 'One moment.');
    },
    stopFilling: () => clearTimeout(timer),
    modelsShareOf: (characters) =>
      places.reduce(
        (rest, { offset, length }) => rest - Math.min(length, Math.max(0, characters - offset)),
        characters,
      ),
  };
}
