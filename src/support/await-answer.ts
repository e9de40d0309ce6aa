import type { ServerResponse } from 'node:http';
import type { Core } from '../core.ts';
import { StorageUnavailableError } from '../db/storage-unavailable.ts';
import type { VisitorAnswer } from '../protocol/support.ts';
import { HttpError } from '../server/http-error.ts';
import { type MessageRow, messagesOf, noSession, toMessage, topicOf } from './session-rows.ts';

/** In case a hint was missed. */
const LOOK_AGAIN_MS = 2000;

/** Waits for what comes of a visitor's message. The answer is written whether or not anyone goes on waiting. */
export async function awaitAnswer(
  { db, bus, drain }: Pick<Core, 'db' | 'bus' | 'drain'>,
  id: string,
  seq: number,
  response: ServerResponse,
): Promise<VisitorAnswer | undefined> {
  const read = (at: number): Promise<MessageRow> =>
    messagesOf(db, id).where('seq', '=', at).executeTakeFirstOrThrow(noSession);

  async function look(): Promise<VisitorAnswer | undefined> {
    try {
      const { outcome, answer_seq } = await read(seq);
      if (!outcome || outcome === 'pending') return undefined;
      const answer = answer_seq === null ? undefined : toMessage(await read(answer_seq));
      return { status: outcome, answer: answer?.text ?? null, sources: answer?.sources ?? [], seq };
    } catch (error) {
      // The message is stored, and a refusal would have it sent again.
      if (!(error instanceof StorageUnavailableError)) throw error;
    }
  }

  let changed = Promise.withResolvers<void>();
  const wake = (): void => changed.resolve();
  const unsubscribe = bus.subscribe(topicOf(id), wake);
  const timer = setInterval(wake, LOOK_AGAIN_MS).unref();
  drain.hold(response);
  drain.over.addEventListener('abort', wake);
  try {
    while (!response.destroyed) {
      changed = Promise.withResolvers();
      const answer = await look();
      if (answer) return answer;
      if (drain.over.aborted) {
        throw new HttpError(
          503,
          'Beckon is restarting. The message is stored, and will be answered in the conversation.',
        );
      }
      await changed.promise;
    }
  } finally {
    unsubscribe();
    clearInterval(timer);
    drain.over.removeEventListener('abort', wake);
  }
}
