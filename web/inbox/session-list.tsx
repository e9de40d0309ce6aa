import { memo, type ReactNode, useEffect, useState } from 'react';
import type { SessionStatus, SessionSummary } from '../../src/protocol/support.ts';
import { needsAttention } from './attention.ts';
import type { Desk, DeskState } from './create-desk.ts';
import { ageOf, previewOf, REASONS } from './describe.ts';
import { VisitorName } from './visitor-name.tsx';

type Select = (sid: string) => void;

const TABS: { status: SessionStatus; label: string; empty: string }[] = [
  { status: 'escalated', label: 'Open', empty: 'Nobody is waiting.' },
  { status: 'bot', label: 'With the bot', empty: 'Nobody is talking to a bot.' },
  { status: 'resolved', label: 'Resolved', empty: 'Nothing has been resolved yet.' },
];

const SHOWN_AT_FIRST = 200;
const since = (session: SessionSummary): string => session.waiting_since ?? session.updated_at;
const longestWaitFirst = (a: SessionSummary, b: SessionSummary): number => Date.parse(since(a)) - Date.parse(since(b));
const latestFirst = (a: SessionSummary, b: SessionSummary): number =>
  Date.parse(b.updated_at) - Date.parse(a.updated_at);

function groupsOf(sessions: SessionSummary[], status: SessionStatus, me: string): [string, SessionSummary[]][] {
  const listed = sessions.filter((one) => one.status === status).sort(latestFirst);
  if (status !== 'escalated') return [['', listed]];
  return [
    ['Yours', listed.filter(({ assignee }) => assignee === me)],
    ['Waiting', listed.filter(({ assignee }) => assignee === null).sort(longestWaitFirst)],
    ['With others', listed.filter(({ assignee }) => assignee !== null && assignee !== me)],
  ];
}

const Row = memo(function Row(props: { session: SessionSummary; age: string; current: boolean; onSelect: Select }) {
  const { session, age, current, onSelect } = props;
  const { status, reason, assignee, waiting_since, bot_name } = session;
  const unread = status === 'escalated' ? session.unread : 0;
  const note = status === 'escalated' && (assignee ?? (reason && REASONS[reason]));
  return (
    <li>
      <button type="button" className="inbox-row" aria-current={current} onClick={() => onSelect(session.session_id)}>
        <VisitorName session={session} />
        <span className={waiting_since ? 'age waiting' : 'age'}>{age}</span>
        <span className={unread ? 'preview unread' : 'preview'} dir="auto">
          {previewOf(session)}
        </span>
        {unread > 0 && (
          <span className="inbox-count">
            {unread}
            <span className="unseen"> unread</span>
          </span>
        )}
        <span className="note">{note ? `${bot_name} · ${note}` : bot_name}</span>
      </button>
    </li>
  );
});

export function SessionList({ desk, state, onSelect }: { desk: Desk; state: DeskState; onSelect: Select }): ReactNode {
  const [tab, setTab] = useState(TABS[0] as (typeof TABS)[number]);
  const [most, setMost] = useState(SHOWN_AT_FIRST);
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 20_000);
    return () => clearInterval(timer);
  }, []);

  const sessions = [...state.sessions.values()];
  const groups = groupsOf(sessions, tab.status, state.me).filter(([, members]) => members.length > 0);
  const owed = sessions.filter(needsAttention).length;
  const cursor = state.cursors[tab.status];

  function showMore(): void {
    setMost(most + SHOWN_AT_FIRST);
    if (cursor) desk.loadMore(tab.status);
  }

  return (
    <>
      <div className="inbox-tabs">
        {TABS.map((one) => (
          <button key={one.status} type="button" aria-pressed={one === tab} onClick={() => setTab(one)}>
            {one.label} {one.status === 'escalated' && owed > 0 && <span className="inbox-count">{owed}</span>}
          </button>
        ))}
      </div>
      <nav className="inbox-list" aria-label="Conversations">
        {groups.map(([heading, members]) => (
          <section key={heading} aria-label={heading || tab.label}>
            {heading && <h2>{heading}</h2>}
            <ul>
              {members.slice(0, most).map((session) => (
                <Row
                  key={session.session_id}
                  session={session}
                  age={ageOf(since(session), now)}
                  current={session.session_id === state.open?.sid}
                  onSelect={onSelect}
                />
              ))}
            </ul>
          </section>
        ))}
        {groups.length === 0 && cursor === null && <p className="hint">{tab.empty}</p>}
        {(cursor || groups.some(([, members]) => members.length > most)) && (
          <button type="button" className="button" onClick={showMore}>
            Show more
          </button>
        )}
      </nav>
    </>
  );
}
