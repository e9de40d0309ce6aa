import type { ReactNode } from 'react';

/** Links to the neighbouring pages of a list, given as dashboard paths. Nothing, if there are none. */
export function Pager({ newer, older, children }: { newer?: string; older?: string; children: ReactNode }): ReactNode {
  const link = (to: string | undefined, text: string): ReactNode => (
    <a className="button" href={to && `#${to}`} aria-disabled={!to} onClick={() => to && scrollTo(0, 0)}>
      {text}
    </a>
  );
  return (
    (newer || older) && (
      <div className="pager">
        {link(newer, 'Newer')}
        <span className="hint" role="status">
          {children}
        </span>
        {link(older, 'Older')}
      </div>
    )
  );
}
