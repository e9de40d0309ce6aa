import { type ReactNode, type SyntheticEvent, useState } from 'react';
import { Problem } from '../../shared/problem.tsx';
import { useAction } from './use-action.ts';

interface Props {
  /** The button's words. */
  submit: string;
  /** Gets the named fields' text; `all` has files and repeated names. What it throws is shown, and nothing typed is lost. */
  onSubmit(values: Record<string, string>, all: FormData): unknown;
  /** Said after a success, until the next edit. */
  done?: string;
  /** Empties the fields after a success. */
  resets?: boolean;
  danger?: boolean;
  onCancel?(): void;
  /** Further buttons. */
  beside?: ReactNode;
  children?: ReactNode;
}

export function Form({ submit, onSubmit, done, resets, danger, onCancel, beside, children }: Props): ReactNode {
  const { run, busy, problem } = useAction();
  const [succeeded, setSucceeded] = useState(false);

  async function send(event: SyntheticEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    // React passes events up from a dialog to a form that it was opened from.
    event.stopPropagation();
    const form = event.currentTarget;
    const all = new FormData(form);
    setSucceeded(false);
    if (!(await run(() => onSubmit(Object.fromEntries(all) as Record<string, string>, all)))) return;
    setSucceeded(true);
    if (resets) form.reset();
  }

  return (
    <form className="stack" onSubmit={send} onInput={() => setSucceeded(false)}>
      {children}
      <Problem>{problem}</Problem>
      <div className="row">
        <button type="submit" className={danger ? 'button danger' : 'button primary'} aria-busy={busy}>
          {submit}
        </button>
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        {beside}
        <span className="good" role="status">
          {succeeded && done}
        </span>
      </div>
    </form>
  );
}
