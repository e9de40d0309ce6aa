import type { Scope } from '../agent/audiences.ts';
import type { Core } from '../core.ts';
import type { TrialAnswer } from '../protocol/support.ts';
import type { Job } from '../queue/queue.ts';
import { readPrompt } from '../settings/read-prompt.ts';
import { admitsNotKnowing } from './cues.ts';
import type { Drafts } from './drafts.ts';
import type { Edit, EditSession } from './edit-session.ts';
import { findSession, lastSaidOrResolved, pendingQuestions, type Session, topicOf, visitorOf } from './session-rows.ts';
import { handingOver, type WriteAnswer } from './write-answer.ts';

const HISTORY_MESSAGES = 40;

function signedIdentity(session: Session): Scope['visitor'] {
  const visitor = visitorOf(session);
  if (!visitor?.verified) return undefined;
  return { id: visitor.id ?? undefined, name: visitor.name ?? undefined, email: visitor.email ?? undefined };
}

/** Stores the answer to these messages, unless a person has taken them over meanwhile. */
async function settle({ trx, session, append, move }: Edit, asked: number[], result: TrialAnswer): Promise<void> {
  if (!(await pendingQuestions(trx, session.id)).some((seq) => asked.includes(seq))) return;
  const { answer, sources, handover, error } = result;
  if (answer !== null) {
    const { seq } = await append({ role: 'bot', text: answer, sources: JSON.stringify(sources) });
    await trx
      .updateTable('visitor_messages')
      .set({ answer_seq: seq, outcome: handover ? 'escalated' : 'bot' })
      .where('session_id', '=', session.id)
      .where('seq', 'in', asked)
      .execute();
    Object.assign(session, { acted: 0, misses: admitsNotKnowing(answer) ? session.misses + 1 : 0 });
  }
  if (handover) await move({ type: 'escalate' }, { reason: handover, error });
}

/** The job that gives one answer to all of a conversation's open messages. After a crash it simply runs again. */
export async function answerVisitor(
  { db, bus, bots }: Pick<Core, 'db' | 'bus' | 'bots'>,
  { edit, writeAnswer, drafts }: { edit: EditSession; writeAnswer: WriteAnswer; drafts: Drafts },
  { key: id, signal, commit }: Job,
): Promise<undefined> {
  const asked = await pendingQuestions(db, id);
  const session = await findSession(db, id);
  if (!session || !asked.length) return;
  const last = Math.max(...asked);

  const draft = drafts.begin(id);
  const overtaken = new AbortController();
  async function checkStillAsked(): Promise<void> {
    if (!(await pendingQuestions(db, id)).includes(last)) overtaken.abort();
  }

  async function noteActing(editing: Edit): Promise<void> {
    if ((await pendingQuestions(editing.trx, id)).includes(last)) editing.session.acted = 1;
    else overtaken.abort();
  }

  async function write(current: Session): Promise<TrialAnswer> {
    if (current.acted) {
      return handingOver('model_failed', 'Beckon stopped after a tool had begun for them, so it was not tried again.');
    }
    const said = await lastSaidOrResolved(db, id, HISTORY_MESSAGES + asked.length);
    // What was written while the bot was answering an earlier message comes after that answer.
    const history = [
      ...said.filter(({ outcome }) => outcome !== 'pending'),
      ...said.filter(({ seq }) => asked.includes(seq)),
      // Without this, a request for a person that was closed with no reply would seem to be still open.
    ].map((row) => (row.role === 'event' ? { ...row, text: readPrompt('support/resolved') } : row));
    return writeAnswer({
      bot: await bots.get(current.bot_id),
      history,
      misses: current.misses,
      sessionId: id,
      visitor: signedIdentity(current),
      signal: AbortSignal.any([signal, overtaken.signal]),
      onText: draft.add,
      async beforeActing() {
        await edit(current, noteActing, commit);
      },
    });
  }

  // If this look fails, the answer is still dropped when it is about to be stored.
  const unsubscribe = bus.subscribe(topicOf(id), () => void checkStillAsked().catch(() => {}));
  try {
    const result = await write(session).finally(() => {
      unsubscribe();
      draft.end();
    });
    await edit(session, (editing) => settle(editing, asked, result), commit);
  } catch (error) {
    if (!overtaken.signal.aborted) throw error;
  }
}
