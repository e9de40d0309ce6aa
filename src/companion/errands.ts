import type { Announcement } from '../protocol/notifications.ts';
import { HttpError } from '../server/http-error.ts';
import { readPrompt } from '../settings/read-prompt.ts';

/** What other programs have asked her to say, or to ask the owner, in the order that it came. */
export interface Errands {
  say(text: string): Promise<void>;
  ask(question: string, signal: AbortSignal): Promise<string | null>;
  /** What to say next. Nothing while a question is waiting for its answer. */
  next(): Announcement | undefined;
  awaitsAnswer(): boolean;
  /** Hands the owner's words to whoever asked, and gives her acknowledgement. */
  answer(text: string): Announcement;
  close(): void;
}

interface Errand {
  text: string;
  isQuestion: boolean;
  outcome: PromiseWithResolvers<string | null>;
}

const MAX_WAITING = 20;

export function createErrands(): Errands {
  const waiting = new Set<Errand>();
  let asked: Errand | undefined;

  function add(text: string, isQuestion: boolean): Errand {
    if (waiting.size >= MAX_WAITING) throw new HttpError(429, `${MAX_WAITING} things are already waiting to be said.`);
    const errand = { text, isQuestion, outcome: Promise.withResolvers<string | null>() };
    waiting.add(errand);
    return errand;
  }

  function finish(errand: Errand, answer: string | null): void {
    waiting.delete(errand);
    if (asked === errand) asked = undefined;
    errand.outcome.resolve(answer);
  }

  return {
    say: async (text) => void (await add(text, false).outcome.promise),
    ask(question, signal) {
      const errand = add(question, true);
      signal.addEventListener('abort', () => finish(errand, null));
      return errand.outcome.promise;
    },
    next() {
      const [errand] = waiting;
      if (!errand || asked) return undefined;
      async function done(): Promise<void> {
        if (errand?.isQuestion && waiting.has(errand)) asked = errand;
        else if (errand) finish(errand, null);
      }
      return { words: errand.text, detail: readPrompt('errand'), urgent: true, done };
    },
    awaitsAnswer: () => asked !== undefined,
    answer(text) {
      if (asked) finish(asked, text);
      const detail = readPrompt('errand-answer', { text });
      return { words: 'I have passed that on.', detail, urgent: true, done: async () => {} };
    },
    close() {
      for (const { outcome } of waiting) outcome.reject(new HttpError(409, 'The orb was closed first.'));
    },
  };
}
