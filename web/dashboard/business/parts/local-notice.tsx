import type { ReactNode } from 'react';

/** Says so when an address that is meant for others works only here. */
export function LocalNotice({ url }: { url: string }): ReactNode {
  return (
    /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/.test(url) && (
      <p className="hint">
        This address works only on this computer. For others to reach it, point a tunnel or proxy at its port, and start
        Beckon with <code>BECKON_PUBLIC_URL</code> set to the outside address.
      </p>
    )
  );
}
