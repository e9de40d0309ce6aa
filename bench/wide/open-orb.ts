import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import type { ClientFrame, ServerEvent } from '../../src/protocol/frames.ts';

export interface Orb {
  /** Resolves to the next event of this type, and fails at an `error`. */
  next(type: ServerEvent['type']): Promise<unknown>;
  /** Resumes a chat, or starts one. */
  select(chatId?: string): Promise<unknown>;
  type(command: string): void;
  close(): Promise<unknown>;
}

/** A streaming client of the socket. */
export async function openOrb(url: string): Promise<Orb> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`);
  const events = new EventEmitter();
  const send = (frame: ClientFrame): void => socket.send(JSON.stringify(frame));
  socket.on('message', (data) => {
    const event: ServerEvent = JSON.parse(String(data));
    events.emit(event.type, event.type === 'error' ? new Error(event.message) : event);
  });
  await once(socket, 'open');
  const next: Orb['next'] = (type) => once(events, type, { signal: AbortSignal.timeout(120_000) });
  return {
    next,
    select(chatId) {
      send({ type: 'session_select', action: chatId ? 'resume' : 'new', session_id: chatId, streaming: true });
      return next('session');
    },
    type: (command) => send({ type: 'command', command }),
    close() {
      socket.close();
      return once(socket, 'close');
    },
  };
}
