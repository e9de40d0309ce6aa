import type { ReactNode } from 'react';

/** For buttons that give way to others, on which the second click of a double would land. */
export function SingleClick({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="row" onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}>
      {children}
    </div>
  );
}
