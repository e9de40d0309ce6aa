import type { Status } from '../../../src/protocol/status.ts';
import { request } from '../../shared/request.ts';

const BUSY_POLL_MS = 500;
const CALM_POLL_MS = 15_000;

/** Polls the status, often only while models are on their way. Returns a function that asks again at once. */
export function watchStatus(onStatus: (status: Status) => void): () => Promise<void> {
  let timer: number | undefined;
  let latest = 0;

  async function refresh(): Promise<void> {
    clearTimeout(timer);
    const asked = ++latest;
    // The socket is what reports a server that has gone.
    const status = await request<Status>('GET', '/api/status').catch(() => undefined);
    if (asked !== latest) return;
    if (status) onStatus(status);
    const busy = status && !status.models.ready && !status.models.error;
    timer = setTimeout(refresh, busy ? BUSY_POLL_MS : CALM_POLL_MS);
  }

  void refresh();
  return refresh;
}
