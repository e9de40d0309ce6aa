import { ArrowLeft, Trash2 } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { SessionSummary } from '../../src/protocol/support.ts';
import { IconButton } from '../shared/icon-button.tsx';
import { Problem } from '../shared/problem.tsx';
import type { Desk, DeskState } from './create-desk.ts';
import { nameOf, REASONS } from './describe.ts';
import { MessageLog } from './message-log.tsx';
import { ReplyBox } from './reply-box.tsx';
import { VisitorName } from './visitor-name.tsx';

interface Props {
  desk: Desk;
  state: DeskState;
  session: SessionSummary;
  canDelete: boolean;
  onClose(): void;
}

function standingOf({ status, assignee, reason }: SessionSummary, me: string): string {
  if (status === 'bot') return 'The bot has this conversation. Replying takes it over.';
  if (status === 'resolved') return 'Resolved. The visitor’s next message goes to the bot.';
  if (assignee === null) return `${REASONS[reason ?? 'asked']}. Nobody has taken this yet.`;
  return assignee === me ? 'You have this conversation.' : `${assignee} has this conversation.`;
}

function factsOf({ visitor, email, bot_name }: SessionSummary): string {
  const standing = visitor?.verified ? 'Verified by the site' : 'Not verified';
  const facts = [visitor && standing, visitor?.email, visitor?.id && `ID\u00a0${visitor.id}`];
  return [...facts, email && `Missed replies go to ${email}`, bot_name].filter(Boolean).join(' · ');
}

export function Conversation({ desk, state, session, canDelete, onClose }: Props): ReactNode {
  const { session_id: sid, status, assignee, unread } = session;
  const messages = state.open?.messages ?? [];
  const [asking, setAsking] = useState<'force' | 'delete'>();
  const root = useRef<HTMLElement>(null);
  const mine = status === 'escalated' && assignee === state.me;
  const anothers = status === 'escalated' && assignee !== null && !mine;

  // Operators share one mark, so a glance at a colleague's conversation must leave theirs alone.
  useEffect(() => {
    if (unread === 0 || messages.length === 0 || anothers) return;
    const markIfSeen = (): void => void (document.hasFocus() && desk.markRead());
    markIfSeen();
    addEventListener('focus', markIfSeen);
    return () => removeEventListener('focus', markIfSeen);
  }, [desk, unread, messages.length, anothers]);

  // On a phone, the row that had the focus has just been hidden.
  useEffect(() => {
    if (!(document.activeElement as HTMLElement).offsetParent) root.current?.focus();
  }, []);

  async function takeOver(force: boolean): Promise<void> {
    setAsking(undefined);
    if (await desk.takeOver(force)) root.current?.querySelector('textarea')?.focus();
  }

  const question = {
    force: anothers && { text: `Take this conversation from ${assignee}?`, yes: 'Take it', act: () => takeOver(true) },
    delete: {
      text: 'Delete this conversation for good?',
      yes: 'Delete',
      act: () => desk.erase().then((done) => done && onClose()),
    },
    none: undefined,
  }[asking ?? 'none'];

  return (
    <section ref={root} className="inbox-conversation card" aria-label="Conversation" tabIndex={-1}>
      <header>
        <IconButton icon={ArrowLeft} label="Back to the list" className="back" onClick={onClose} />
        <h2>
          <VisitorName session={session} />
        </h2>
        <p className="hint">{factsOf(session)}</p>
        {canDelete && <IconButton icon={Trash2} label="Delete conversation" onClick={() => setAsking('delete')} />}
      </header>
      <MessageLog sid={sid} visitor={nameOf(session)} messages={messages} replies={desk.replies} />
      <footer>
        <Problem>{state.problem}</Problem>
        {/* The second click of a double would land on whichever button has taken the first one's place. */}
        <div className="inbox-actions" onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}>
          <p role="status">{question ? question.text : standingOf(session, state.me)}</p>
          {question && (
            <>
              {/* biome-ignore lint/a11y/noAutofocus: it replaces the button that had the focus. */}
              <button type="button" className="button" autoFocus onClick={() => setAsking(undefined)}>
                Cancel
              </button>
              <button type="button" className="button danger" onClick={question.act}>
                {question.yes}
              </button>
            </>
          )}
          {!question && !mine && (
            <button
              type="button"
              className={status === 'escalated' && !anothers ? 'button primary' : 'button'}
              onClick={() => (anothers ? setAsking('force') : takeOver(false))}
            >
              Take over
            </button>
          )}
          {!question && status === 'escalated' && (
            <button type="button" className="button" onClick={desk.resolve}>
              Resolve
            </button>
          )}
        </div>
        <ReplyBox sid={sid} me={state.me} replies={desk.replies} />
      </footer>
    </section>
  );
}
