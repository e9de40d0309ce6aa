import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';

interface Props {
  title: string;
  /** One sentence on what this is for. */
  lead?: ReactNode;
  /** The list that this page belongs to, as `['/bots', 'Bots']`. */
  back?: [path: string, name: string];
  actions?: ReactNode;
  /** Links to sibling pages, as names by path. The current one is marked. */
  tabs?: Record<string, string>;
  children?: ReactNode;
}

/** The root of every page. It names the tab, and takes the focus so that a screen reader announces the arrival. */
export function Page({ title, lead, back, actions, tabs, children }: Props): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  const here = location.hash.slice(1).split('?')[0];
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  useEffect(() => {
    document.title = `${title} · Beckon`;
  }, [title]);

  return (
    <div className="page">
      <div>
        {back && (
          <a className="page-back" href={`#${back[0]}`}>
            <ChevronLeft />
            {back[1]}
          </a>
        )}
        <div className="page-head">
          <h1 ref={heading} tabIndex={-1}>
            {title}
          </h1>
          {actions && <div className="row">{actions}</div>}
        </div>
        {lead && <p className="lead">{lead}</p>}
      </div>
      {tabs && (
        <nav className="tabs" aria-label={`Parts of ${title}`}>
          {Object.entries(tabs).map(([path, name]) => (
            <a key={path} href={`#${path}`} aria-current={path === here ? 'page' : undefined}>
              {name}
            </a>
          ))}
        </nav>
      )}
      {children}
    </div>
  );
}
