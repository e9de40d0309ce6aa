import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { Inbox } from '../../inbox/inbox.tsx';
import { navigate, useRoute, withQuery } from '../kit/route.ts';

/** The inbox has a heading of its own, and fills the window. */
export function InboxPage(): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  // Before the inbox's own effect, which puts a count in front of the title.
  useLayoutEffect(() => {
    document.title = 'Inbox · Beckon';
    holder.current?.focus();
  }, []);
  return (
    <div ref={holder} className="inbox-holder" tabIndex={-1}>
      <h1 className="unseen">Inbox</h1>
      <Inbox sessionId={useRoute().query.session} onSelect={(session) => navigate(withQuery('/inbox', { session }))} />
    </div>
  );
}
