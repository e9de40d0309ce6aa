import { useState } from 'react';
import type { Status } from '../../../src/protocol/status.ts';
import { type Live, useLive } from '../kit/use-live.ts';

const LOADING_POLL_MS = 700;
const CALM_POLL_MS = 15_000;

/** Models publish nothing while they load, so this polls: often only while one is on its way. */
export function useStatus(): Live<Status> {
  const [loading, setLoading] = useState(false);
  const status = useLive<Status>('/api/status', ['settings', 'sessions'], loading ? LOADING_POLL_MS : CALM_POLL_MS);
  const models = status.data?.models;
  if (loading !== (!!models && !models.ready && !models.error)) setLoading(!loading);
  return status;
}
