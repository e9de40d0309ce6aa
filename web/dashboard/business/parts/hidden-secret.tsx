import { type ReactNode, useState } from 'react';
import { CopyButton } from '../../kit/copyable.tsx';

/** A secret that can be read again, and stays off the screen until it is asked for. */
export function HiddenSecret({ label, secret }: { label: string; secret: string }): ReactNode {
  const [shown, setShown] = useState(false);
  return (
    <figure className="snippet">
      <figcaption>
        <span>{label}</span>
        <span className="row">
          <button type="button" className="button small" onClick={() => setShown(!shown)}>
            {shown ? 'Hide' : 'Show'}
            <span className="unseen"> {label}</span>
          </button>
          <CopyButton text={secret} about={label} />
        </span>
      </figcaption>
      <pre>{shown ? secret : '•'.repeat(24)}</pre>
    </figure>
  );
}
