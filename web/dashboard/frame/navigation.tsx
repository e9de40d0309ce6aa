import { ArrowUpRight, Menu, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { MOST_COUNTED } from '../../../src/protocol/dashboard.ts';
import { IconButton } from '../../shared/icon-button.tsx';
import { Badge } from '../kit/badge.tsx';
import { sections } from './sections.ts';
import { useWaiting } from './use-waiting.ts';

/** A side bar, or on a phone a top bar whose menu stays open until the page changes. */
export function Navigation({ path }: { path: string }): ReactNode {
  const [openAt, setOpenAt] = useState<string>();
  const open = openAt === path;
  const close = (): void => setOpenAt(undefined);
  const current = `/${path.split('/')[1]}`;
  const { approvals, visitors, notifications } = useWaiting().data ?? {};
  const counts: Record<string, number | undefined> = {
    '/approvals': approvals,
    '/inbox': visitors,
    '/notifications': notifications,
  };
  return (
    <header className="side" data-open={open}>
      <div className="brand">
        <a href="#/">Beckon</a>
        <IconButton
          icon={open ? X : Menu}
          label="Menu"
          aria-expanded={open}
          onClick={() => setOpenAt(open ? undefined : path)}
        />
      </div>
      <nav
        aria-label="Dashboard"
        onKeyDown={({ key }) => key === 'Escape' && close()}
        onBlur={({ currentTarget, relatedTarget }) =>
          relatedTarget && !currentTarget.parentElement?.contains(relatedTarget) && close()
        }
      >
        {sections.map(([group, entries]) => (
          <div key={group}>
            {group && <p>{group}</p>}
            {entries.map(([to, name, Icon]) => (
              <a key={to} href={`#${to}`} aria-current={to === current ? 'page' : undefined} onClick={close}>
                <Icon />
                {name}
                {!!counts[to] && (
                  <Badge tone={to === '/notifications' ? 'accent' : 'warn'}>
                    {counts[to] < MOST_COUNTED ? counts[to] : `${MOST_COUNTED - 1}+`}
                    <span className="unseen"> waiting</span>
                  </Badge>
                )}
              </a>
            ))}
          </div>
        ))}
        <div className="side-foot">
          <a href="/">
            <span className="marble" />
            Talk to Beckon
          </a>
          <a href="/docs">
            <ArrowUpRight />
            API reference
          </a>
        </div>
      </nav>
    </header>
  );
}
