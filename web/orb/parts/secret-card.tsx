import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RevealedSecret } from '../../../src/protocol/frames.ts';
import { Notice } from './notice.tsx';

function Copyable({ label, value }: { label: string; value: string }): ReactNode {
  const [action, setAction] = useState('Copy');
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(value);
      setAction('Copied');
    } catch {
      setAction('Copy it by hand');
    }
  }
  return (
    <div className="copyable">
      <span>{label}</span>
      <textarea className="input" aria-label={label} rows={1} readOnly value={value} />
      <button type="button" className="button" aria-live="polite" onClick={copy}>
        {action}
      </button>
    </div>
  );
}

export function SecretCard({ secret, onDismiss }: { secret: RevealedSecret; onDismiss(): void }): ReactNode {
  return (
    <Notice icon={KeyRound} title={`Keep the secret of “${secret.name}”. It is shown only once.`} onDismiss={onDismiss}>
      <Copyable label="Address" value={secret.url} />
      <Copyable label="Secret" value={secret.secret} />
      <Copyable label="Try it" value={secret.curl} />
    </Notice>
  );
}
