import { ArrowUpRight, Menu, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../../orb/parts/icon-button.tsx';
import { sections } from './sections.ts';

/** A side bar, or on a phone a top bar whose menu stays open until the page changes. */
export function Navigation({ path, has }: { path: string; has(path: string): boolean }): ReactNode {
  const [openAt, setOpenAt] = useState<string>();
  const open = openAt === path;
  const close = (): void => setOpenAt(undefined);
  const current = `/${path.split('/')[1]}`;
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
      <nav aria-label="Dashboard" onKeyDown={({ key }) => key === 'Escape' && close()}>
        {sections.map(([group, entries]) => (
          <div key={group}>
            {group && <p>{group}</p>}
            {entries
              .filter(([to]) => has(to))
              .map(([to, name, Icon]) => (
                <a key={to} href={`#${to}`} aria-current={to === current ? 'page' : undefined} onClick={close}>
                  <Icon />
                  {name}
                </a>
              ))}
          </div>
        ))}
        <div className="side-foot">
          <a href="/" target="beckon-orb">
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
