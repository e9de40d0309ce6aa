import { availableParallelism } from 'node:os';
import { scratchHome } from '../start-process.ts';

/** All that a peer sees of this machine: an empty home, none of the user's keys, and no telemetry or downloads. */
export function offlineEnvironment(): { HOME: string } & Record<string, string> {
  return {
    HOME: scratchHome(),
    PATH: process.env.PATH ?? '',
    LANG: 'C.UTF-8',
    // Otherwise faster-whisper takes four threads, however many cores there are.
    OMP_NUM_THREADS: String(Math.min(4, availableParallelism())),
    DO_NOT_TRACK: '1',
    ORT_DISABLE_TELEMETRY: '1',
    HF_HUB_OFFLINE: '1',
    HF_HUB_DISABLE_TELEMETRY: '1',
    LANGSMITH_TRACING: 'false',
  };
}
