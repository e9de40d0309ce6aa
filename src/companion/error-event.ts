import { errorKind, type ServerEvent } from '../protocol/frames.ts';

/** An error that knows its kind keeps it; any other is `generic`. */
export function errorEvent(error: unknown): Extract<ServerEvent, { type: 'error' }> {
  const { kind, message } = error as { kind?: unknown; message?: string };
  return { type: 'error', kind: errorKind.catch('generic').parse(kind), message: message || 'Something went wrong.' };
}
