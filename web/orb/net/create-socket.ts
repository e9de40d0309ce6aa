import { CLOSE_EVICTED, type ClientFrame, type ServerEvent } from '../../../src/protocol/frames.ts';

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 5000;
/** Two seconds of sound. A server that is further behind is better off without the backlog. */
const MAX_BACKLOG_BYTES = 64_000;

export type Link = 'connecting' | 'open' | 'lost' | 'evicted';

export interface Socket {
  /** Connects now, unless it is connected or connecting. Only this ends an eviction. */
  connect(): void;
  /** Does nothing without a connection. */
  send(frame: ClientFrame): void;
  sendAudio(frame: Int16Array<ArrayBuffer>): void;
}

interface Listeners {
  onEvent(event: ServerEvent): void;
  onLink(link: Link): void;
}

export function createSocket({ onEvent, onLink }: Listeners): Socket {
  let socket: WebSocket | undefined;
  let retryMs = FIRST_RETRY_MS;
  let timer: number | undefined;

  function send(frame: ClientFrame): void {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(frame));
  }

  function connect(): void {
    if (socket) return;
    clearTimeout(timer);
    socket = new WebSocket(`${location.origin.replace(/^http/, 'ws')}/ws`);
    socket.onopen = (): void => {
      send({ type: 'session_select', action: 'auto', streaming: true });
      onLink('open');
    };
    socket.onmessage = ({ data }): void => {
      retryMs = FIRST_RETRY_MS;
      onEvent(JSON.parse(data));
    };
    socket.onclose = ({ code }): void => {
      socket = undefined;
      onLink(code === CLOSE_EVICTED ? 'evicted' : 'lost');
      if (code === CLOSE_EVICTED) return;
      timer = setTimeout(connect, retryMs);
      retryMs = Math.min(2 * retryMs, LAST_RETRY_MS);
    };
  }

  return {
    connect,
    send,
    sendAudio(frame: Int16Array<ArrayBuffer>): void {
      if (socket?.readyState === WebSocket.OPEN && socket.bufferedAmount < MAX_BACKLOG_BYTES) socket.send(frame);
    },
  };
}
