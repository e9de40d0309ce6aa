import type { Waiting } from '../../../src/protocol/dashboard.ts';
import { type Live, useLive } from '../kit/use-live.ts';

export const useWaiting = (): Live<Waiting> =>
  useLive('/v1/dashboard/waiting', ['approvals', 'visitor_sessions', 'notifications', 'bots']);
