import { type ReactNode, useState } from 'react';
import { Problem } from '../shared/problem.tsx';

interface Props {
  refused: boolean;
  onKey(key: string, keep: boolean): void;
}

export function KeyPrompt({ refused, onKey }: Props): ReactNode {
  const [key, setKey] = useState('');
  const [keep, setKeep] = useState(false);
  return (
    <form
      className="key-prompt"
      onSubmit={(event) => {
        event.preventDefault();
        onKey(key.trim(), keep);
      }}
    >
      <span className="inbox-orb" />
      <h1>Beckon inbox</h1>
      <p className="hint">Enter the operator key that the owner gave you.</p>
      <input
        className="input"
        type="password"
        aria-label="Key"
        autoComplete="current-password"
        // biome-ignore lint/a11y/noAutofocus: it is all that the page asks for.
        autoFocus
        required
        pattern="\s*[!-~]+\s*"
        title="A key has no spaces, and only Latin letters."
        value={key}
        onChange={({ target }) => setKey(target.value)}
      />
      <Problem>
        {refused && 'That key is wrong, has been revoked or is not for the inbox. Ask the owner for a new one.'}
      </Problem>
      <label className="hint">
        <input type="checkbox" checked={keep} onChange={({ target }) => setKeep(target.checked)} /> Stay signed in on
        this device
      </label>
      <button type="submit" className="button primary">
        Sign in
      </button>
    </form>
  );
}
