import type { ReactNode } from 'react';
import { Problem } from '../../shared/problem.tsx';
import { useAction } from './use-action.ts';

interface Props {
  label: string;
  about?: string;
  primary?: boolean;
  /** What it throws is shown beside the button. */
  onClick(): unknown;
}

/** A button that acts at once. */
export function ActionButton({ label, about, primary, onClick }: Props): ReactNode {
  const { run, busy, problem } = useAction();
  return (
    <>
      <button
        type="button"
        className={primary ? 'button primary' : 'button'}
        aria-label={about && `${label}: ${about}`}
        aria-busy={busy}
        onClick={() => run(onClick)}
      >
        {label}
      </button>
      <Problem>{problem}</Problem>
    </>
  );
}
