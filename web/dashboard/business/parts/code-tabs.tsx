import { type ReactNode, useState } from 'react';
import { Copyable } from '../../kit/copyable.tsx';

/** One program in several languages. */
export function CodeTabs({ of }: { of: Record<string, string> }): ReactNode {
  const names = Object.keys(of);
  const [chosen = '', choose] = useState(names[0]);
  return (
    <>
      <fieldset className="segments" aria-label="Language">
        {names.map((name) => (
          <button key={name} type="button" aria-pressed={name === chosen} onClick={() => choose(name)}>
            {name}
          </button>
        ))}
      </fieldset>
      <Copyable label={chosen} text={of[chosen] ?? ''} />
    </>
  );
}
