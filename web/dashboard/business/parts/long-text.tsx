import { type ReactNode, useState } from 'react';
import { counted } from './amounts.ts';

const SHOWN_CHARACTERS = 3000;

/** Text exactly as it is, and any other value as JSON. Laying out a megabyte is slow, so the rest comes on request. */
export function LongText({ of }: { of: unknown }): ReactNode {
  const [whole, setWhole] = useState(false);
  const text = typeof of === 'string' ? of : (JSON.stringify(of, null, 2) ?? '');
  return (
    <div className="long-text">
      <pre>{whole ? text : text.slice(0, SHOWN_CHARACTERS)}</pre>
      {text.length > SHOWN_CHARACTERS && (
        <button type="button" className="button small" onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : `Show all ${counted(text.length, 'character')}`}
        </button>
      )}
    </div>
  );
}
