import type { ChatMessage } from '../protocol/support.ts';

const SPEAKERS = { visitor: 'Customer', bot: 'Bot', operator: 'Operator', event: 'Event' };

/** All that a receiver might take for the end of a line: Python's `splitlines` has the longest list. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
const LINE_BREAK = /\r\n|[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]/g;

/** A message's further lines are indented, so that nobody can forge a speaker. */
export const formatTranscript = (messages: Pick<ChatMessage, 'role' | 'text'>[]): string =>
  messages.map(({ role, text }) => `${SPEAKERS[role]}: ${text.replace(LINE_BREAK, '\n  ')}`).join('\n');
