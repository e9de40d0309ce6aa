import type { WebSocket } from 'ws';
import type { ServerEvent } from '../protocol/frames.ts';

/** One socket, with bounds on what its client can make Beckon hold. */
export interface LimitedSocket {
  /** Drops a client that is not reading. */
  write(event: ServerEvent): void;
  /** Counts a command or a choice of chat, and throws when they come faster than they can be acted on. */
  countRequest(): void;
  /** Its client has chosen a chat, and so may stay. */
  keep(): void;
}

export const SOCKET_OPTIONS = {
  /** Over eight minutes of microphone audio. */
  maxPayload: 16 * 1024 * 1024,
  closeTimeout: 1000,
  // Its own pongs would pile up, uncounted, for a client that pings and never reads.
  autoPong: false,
};

const SELECT_WITHIN_MS = 30_000;
const MAX_UNSELECTED = 16;
const MAX_UNSENT = { bytes: 32 * 1024 * 1024, frames: 20_000 };
const BURST = { requests: 100, ms: 5000 };
const CLOSE_POLICY = 1008;

/** Gives the function that puts limits on each of one route's sockets. */
export function socketLimits(selectWithinMs = SELECT_WITHIN_MS): (socket: WebSocket) => LimitedSocket {
  /** What turns each away, oldest first. */
  const unselected = new Set<() => void>();

  return (socket) => {
    let unsentFrames = 0;
    let burst = { requests: 0, endsAt: 0 };
    const sent = (): void => void unsentFrames--;

    function isReading(): boolean {
      if (++unsentFrames > MAX_UNSENT.frames || socket.bufferedAmount > MAX_UNSENT.bytes) socket.terminate();
      return socket.readyState === socket.OPEN;
    }

    function keep(): void {
      clearTimeout(deadline);
      unselected.delete(turnAway);
    }

    function turnAway(): void {
      keep();
      socket.close(CLOSE_POLICY, 'No session_select came. Send it as the first frame.');
    }

    const deadline = setTimeout(turnAway, selectWithinMs);
    const [oldest] = unselected.add(turnAway);
    if (unselected.size > MAX_UNSELECTED) oldest?.();
    socket.on('close', keep).on('ping', (data) => isReading() && socket.pong(data, false, sent));

    return {
      write(event) {
        // A reply that ran to its end shows that nothing is waiting.
        if (event.type === 'audio_end') burst.requests = 0;
        if (isReading()) socket.send(JSON.stringify(event), sent);
      },
      countRequest() {
        if (performance.now() >= burst.endsAt) burst = { requests: 0, endsAt: performance.now() + BURST.ms };
        if (++burst.requests <= BURST.requests) return;
        throw new Error(
          `More than ${BURST.requests} commands came within ${BURST.ms / 1000} seconds, so this one was dropped. Wait for each reply.`,
        );
      },
      keep,
    };
  };
}
