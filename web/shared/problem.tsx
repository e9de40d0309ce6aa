import type { ReactNode } from 'react';

export function Problem({ children }: { children?: string | false }): ReactNode {
  return (
    children && (
      <p className="problem" role="alert">
        {children}
      </p>
    )
  );
}
