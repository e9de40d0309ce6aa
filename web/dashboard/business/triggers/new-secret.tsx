import type { ReactNode } from 'react';
import type { RevealedSecret } from '../../../../src/protocol/frames.ts';
import { Copyable } from '../../kit/copyable.tsx';
import { Section } from '../../kit/section.tsx';
import { ShownOnce } from '../../kit/shown-once.tsx';

const bringIntoView = (element: HTMLElement | null): void => {
  element?.scrollIntoView({ block: 'nearest' });
  element?.focus({ preventScroll: true });
};

/** In the page rather than a dialog, which a stray Escape would close for good. */
export function NewSecret({ shown, onDone }: { shown: RevealedSecret; onDone(): void }): ReactNode {
  return (
    <div ref={bringIntoView} className="new-secret" tabIndex={-1}>
      <Section title={`The secret of “${shown.name}”`} lead="Whoever sends its signals signs them with this.">
        <ShownOnce label="Secret" secret={shown.secret} onDone={onDone}>
          <Copyable label="Address" text={shown.url} />
          <details>
            <summary>Try it from a terminal</summary>
            <Copyable label="Command" text={shown.curl} />
          </details>
        </ShownOnce>
      </Section>
    </div>
  );
}
