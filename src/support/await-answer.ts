import type { Core } from '../core.ts';
import type { VisitorAnswer } from '../protocol/support.ts';
import { type MessageRow, messagesOf, noSession, toMessage, topicOf } from './session-rows.ts';

/** In case a hint was missed. */
const LOOK_AGAIN_MS = 2000;

/** Waits for what comes of a visitor's message. The answer is written whether or not anyone goes on waiting. */
export async function awaitAnswer(
  { db, bus }: Pick<Core, 'db' | 'bus'>,
  id: string,
  seq: number,
  hasLeft: () => boolean,
): Promise<VisitorAnswer | undefined> {
  const read = (at: number): Promise<MessageRow> =>
    messagesOf(db, id).where('seq', '=', at).executeTakeFirstOrThrow(noSession);
  let changed = Promise.withResolvers<void>();
  const unsubscribe = bus.subscribe(topicOf(id), () => changed.resolve());
  const timer = setInterval(() => changed.resolve(), LOOK_AGAIN_MS).unref();
  try {
    while (!hasLeft()) {
      changed = Promise.withResolvers();
      const { outcome, answer_seq } = await read(seq);
      if (outcome && outcome !== 'pending') {
        const answer = answer_seq === null ? undefined : toMessage(await read(answer_seq));
        return { status: outcome, answer: answer?.text ?? null, sources: answer?.sources ?? [], seq };
      }
      await changed.promise;
    }
  } finally {
    unsubscribe();
    clearInterval(timer);
  }
}
