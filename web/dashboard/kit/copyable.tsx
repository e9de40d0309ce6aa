import { type ReactNode, useState } from 'react';

export function CopyButton({ text, about }: { text: string; about: string }): ReactNode {
  const [words, setWords] = useState('Copy');
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setWords('Copied');
      setTimeout(setWords, 2000, 'Copy');
    } catch {
      setWords('Copy it by hand');
    }
  }
  return (
    <button type="button" className="button small" aria-live="polite" onClick={copy}>
      {words}
      <span className="unseen"> {about}</span>
    </button>
  );
}

/** An address, a command or a piece of code, with a button that copies it. */
export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <figure className="snippet">
      <figcaption>
        <span>{label}</span>
        <CopyButton text={text} about={label} />
      </figcaption>
      <pre>{text}</pre>
    </figure>
  );
}
