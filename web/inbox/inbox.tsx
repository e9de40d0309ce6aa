import { Bell, BellOff } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useSyncExternalStore } from 'react';
import type { SessionSummary } from '../../src/protocol/support.ts';
import { IconButton } from '../shared/icon-button.tsx';
import { Problem } from '../shared/problem.tsx';
import { needsAttention } from './attention.ts';
import { Conversation } from './conversation.tsx';
import { createDesk } from './create-desk.ts';
import { SessionList } from './session-list.tsx';
import { useDesktopAlerts } from './use-desktop-alerts.ts';
import { useShortcuts } from './use-shortcuts.ts';
import './inbox.css';

export interface InboxProps {
  /** Needed on the public listener only. */
  apiKey?: string;
  /** The open conversation. Whoever shows the inbox keeps it in the address. */
  sessionId?: string;
  onSelect(sessionId: string | undefined): void;
  /** The server wants a key, or no longer takes this one. */
  onKeyRefused?(): void;
  /** An operator's key may not delete, so by default only the owner listener offers it. */
  canDelete?: boolean;
  /** More buttons, beside the operator's name. */
  children?: ReactNode;
}

/** Fills its parent, which needs a height, and puts the number who are waiting before the tab's title. */
export function Inbox({
  apiKey,
  sessionId,
  onSelect,
  onKeyRefused,
  canDelete = !apiKey,
  children,
}: InboxProps): ReactNode {
  const desk = useMemo(() => createDesk(apiKey), [apiKey]);
  const state = useSyncExternalStore(desk.subscribe, desk.state);
  const alerts = useDesktopAlerts();
  const root = useRef<HTMLDivElement>(null);
  useShortcuts(root);

  const keyRefused = useEffectEvent(() => onKeyRefused?.());
  const news = useEffectEvent((session: SessionSummary) => {
    if (session.session_id === sessionId && document.hasFocus()) return;
    alerts.show(session, () => onSelect(session.session_id));
  });
  useEffect(() => desk.connect({ news, keyRefused }), [desk]);
  useEffect(() => desk.open(sessionId), [desk, sessionId]);

  const owed = [...state.sessions.values()].filter(needsAttention).length;
  useEffect(() => {
    if (owed === 0) return;
    const count = `(${owed}) `;
    document.title = count + document.title;
    return () => {
      document.title = document.title.replace(count, '');
    };
  }, [owed]);

  const session = state.open && state.sessions.get(state.open.sid);
  const allClear = owed === 0 && state.cursors.escalated === null;
  const idle = state.open?.missing
    ? 'That conversation no longer exists.'
    : allClear
      ? 'All caught up.'
      : 'Choose a conversation.';

  return (
    <div ref={root} className="inbox" data-connection={state.connection}>
      <p className="inbox-lost" role="status">
        {state.connection === 'lost' && 'Beckon is not answering. Reconnecting…'}
      </p>
      <div className={session ? 'inbox-panes reading' : 'inbox-panes'}>
        <div className="inbox-side">
          <header>
            <h1>Inbox</h1>
            <IconButton
              icon={alerts.on ? Bell : BellOff}
              label="Desktop notifications"
              title={`Turn desktop notifications ${alerts.on ? 'off' : 'on'}`}
              aria-pressed={alerts.on}
              onClick={alerts.toggle}
            />
            {children}
          </header>
          <Problem>{alerts.problem ?? (!session && state.problem)}</Problem>
          <SessionList desk={desk} state={state} onSelect={onSelect} />
          <label className="inbox-me hint">
            Visitors see you as
            <input
              key={state.me}
              defaultValue={state.me}
              maxLength={200}
              onBlur={({ target }) => desk.rename(target.value.replace(/\p{Cc}/gu, ' ').trim())}
              onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.blur()}
            />
          </label>
        </div>
        {session ? (
          <Conversation
            key={session.session_id}
            desk={desk}
            state={state}
            session={session}
            canDelete={canDelete}
            onClose={() => onSelect(undefined)}
          />
        ) : (
          <div className="inbox-idle">
            <span className="inbox-orb" />
            <p>{idle}</p>
            <p className="hint">
              <kbd>J</kbd> <kbd>K</kbd> next and previous <kbd>R</kbd> reply <kbd>Esc</kbd> back to the list
            </p>
          </div>
        )}
      </div>
    </div>
  );
}
