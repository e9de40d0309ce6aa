import { BadgeCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SessionSummary } from '../../src/protocol/support.ts';
import { nameOf } from './describe.ts';

export function VisitorName({ session }: { session: SessionSummary }): ReactNode {
  return (
    <span className="inbox-name">
      <bdi>{nameOf(session)}</bdi>
      {session.visitor?.verified && <BadgeCheck role="img" aria-label="Verified" />}
    </span>
  );
}
