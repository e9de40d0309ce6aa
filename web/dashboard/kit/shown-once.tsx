import type { ReactNode } from 'react';
import { Copyable } from './copyable.tsx';

interface Props {
  label: string;
  secret: string;
  onDone(): void;
  children?: ReactNode;
}

/** A secret that the server will not give again. Keep it in component state only, never in the address or storage. */
export function ShownOnce({ label, secret, onDone, children }: Props): ReactNode {
  return (
    <div className="stack">
      <p className="callout" role="alert">
        Copy this now and keep it somewhere safe. It is shown only once.
      </p>
      <Copyable label={label} text={secret} />
      {children}
      <div className="row">
        <button type="button" className="button primary" onClick={onDone}>
          I have kept it
        </button>
      </div>
    </div>
  );
}
