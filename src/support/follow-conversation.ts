import type { Core } from '../core.ts';
import type { VisitorEvent, VisitorState } from '../protocol/support.ts';
import type { EventStream } from '../server/event-stream.ts';
import type { Drafts, DraftText } from './drafts.ts';
import { inTurn } from './in-turn.ts';
import type { Presence } from './presence.ts';
import { getSession, messagesAfter, type Session, topicOf } from './session-rows.ts';

interface Following {
  drafts: Drafts;
  presence: Presence;
  stateOf(session: Session): Promise<VisitorState>;
}

/** So that a slow reader holds little of a long conversation in memory. */
const REPLAYED_AT_ONCE = 20;

/** Feeds a visitor's stream with what comes after the message `after`, until it closes. */
export function followConversation(
  { db, bus, bots, log }: Pick<Core, 'db' | 'bus' | 'bots' | 'log'>,
  { drafts, presence, stateOf }: Following,
  stream: EventStream<VisitorEvent>,
  { id, bot_id, last_seq }: Session,
  after: number,
): void {
  const next = inTurn(stream, log);
  let sentSeq = Math.min(after, last_seq);
  let state: VisitorState | undefined;
  let hasDraft = false;
  let queued = false;

  function sendState(fresh: VisitorState): void {
    if (JSON.stringify(fresh) !== JSON.stringify(state)) stream.send({ type: 'status', ...fresh });
    state = fresh;
    hasDraft &&= fresh.answering;
  }

  async function sendMessages(upTo: number): Promise<void> {
    for (const message of await messagesAfter(db, { id, last_seq: upTo }, sentSeq)) {
      await stream.drained();
      stream.send({ type: 'message', ...message }, message.seq);
      hasDraft &&= message.role !== 'bot';
    }
    sentSeq = upTo;
  }

  function catchUp(): void {
    if (queued) return;
    queued = true;
    next(async () => {
      queued = false;
      const session = await getSession(db, id);
      const fresh = await stateOf(session);
      while (sentSeq < session.last_seq) await sendMessages(Math.min(session.last_seq, sentSeq + REPLAYED_AT_ONCE));
      sendState(fresh);
    });
  }

  function sendDraft({ text, first, earlier }: DraftText): void {
    // Another node's first words can come before the hint that there is a question.
    if (first && !state?.answering) catchUp();
    next(() => {
      if (!state?.answering || !(first || hasDraft)) return;
      if (first && hasDraft && !earlier) stream.send({ type: 'draft', text: '' });
      stream.send({ type: first && earlier ? 'draft' : 'token', text });
      hasDraft = true;
    });
  }

  async function endUnlessPublic(): Promise<void> {
    if (!(await bots.find(bot_id))?.public_chat) stream.end();
  }

  catchUp();
  stream.onClose(
    bus.subscribe(topicOf(id), catchUp),
    bus.subscribe('bots', (changed = bot_id) => changed === bot_id && next(endUnlessPublic)),
    drafts.follow(id, sendDraft),
    presence.onChange(() => next(() => state && sendState({ ...state, operator_present: presence.anyone() }))),
  );
}
