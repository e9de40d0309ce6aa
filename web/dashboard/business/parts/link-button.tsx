import type { ReactNode } from 'react';

export function LinkButton({ to, primary, children }: { to: string; primary?: boolean; children: string }): ReactNode {
  return (
    <a className={primary ? 'button primary' : 'button'} href={`#${to}`}>
      {children}
    </a>
  );
}
