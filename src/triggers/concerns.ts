import type { Occasion } from '../agent/toolbox.ts';

const RECENT_MESSAGES = 6;
/** The topics are English words, so they say nothing about a message in another alphabet. */
const OTHER_ALPHABET = /[^\P{L}\p{Script=Latin}]/u;

/** A builder's run is its own session. */
export const isBuilder = ({ sessionId }: Occasion['scope']): boolean => sessionId?.startsWith('run_') === true;

/** Whether rarely needed tools are worth their place in this prompt. */
export const concerns = ({ scope, messages }: Occasion, topic: RegExp): boolean =>
  isBuilder(scope) ||
  messages.slice(-RECENT_MESSAGES).some(({ text }) => topic.test(text) || OTHER_ALPHABET.test(text));
