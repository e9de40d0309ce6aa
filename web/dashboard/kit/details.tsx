import type { ReactNode } from 'react';

/** Values by name. Those that are absent are left out. */
export function Details({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="details">
      {Object.entries(of).map(
        ([name, value]) =>
          (value || value === 0) && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
