import type { ChatMessage } from '../../src/protocol/support.ts';

/** Adds those that continue `known`, so that replies which overlap neither repeat a message nor leave a gap. */
export function withMessages(known: ChatMessage[], arrived: ChatMessage[]): ChatMessage[] {
  const all = [...known];
  for (const message of arrived) if (message.seq === all.length + 1) all.push(message);
  return all.length > known.length ? all : known;
}
