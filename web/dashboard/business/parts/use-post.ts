import { useEffect, useState } from 'react';
import { callApi } from '../../../shared/call-api.ts';

export type Post = <Reply>(path: string, body: unknown) => Promise<Reply>;

/**
 * POSTs that wait for a model, and hang up when the page is left. The server then keeps a new trigger's secret
 * for later, rather than spending its one showing on nobody.
 */
export function usePost(): Post {
  const [left] = useState(() => new AbortController());
  useEffect(() => () => left.abort(), [left]);
  return (path, body) => callApi(path, { method: 'POST', body, signal: left.signal });
}
