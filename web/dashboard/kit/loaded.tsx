import type { ReactNode } from 'react';
import { Problem } from '../../shared/problem.tsx';
import type { Live } from './use-live.ts';

/** Shows a `useLive` result: a placeholder, the problem, or what `children` makes of the data. */
export function Loaded<Data>({ of, children }: { of: Live<Data>; children(data: Data): ReactNode }): ReactNode {
  return (
    <>
      <Problem>{of.problem}</Problem>
      {of.data !== undefined ? children(of.data) : !of.problem && <p className="loading hint">Loading…</p>}
    </>
  );
}
