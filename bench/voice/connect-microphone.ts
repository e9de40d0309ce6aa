import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { ClientFrame, ServerEvent } from '../../src/protocol/frames.ts';
import { FRAME_MS, microphone } from './microphone.ts';

export interface Connection {
  /** When the microphone's first sample was taken. */
  startedAt: number;
  /** Sends each frame once its last sample would have been recorded, until `isDone`, and then hangs up. */
  stream(audio: Float32Array, isDone: () => boolean): Promise<void>;
}

/** Opens a new chat. Hanging up cuts off any reply, so no turn runs into the next. */
export async function connectMicrophone(
  url: string,
  streaming: boolean,
  onEvent: (event: ServerEvent, at: number) => void,
): Promise<Connection> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`);
  await once(socket, 'open');
  let failure: string | undefined;
  socket.on('error', (error) => (failure ??= error.message));
  socket.on('close', (code) => (failure ??= `the socket closed with code ${code}`));
  socket.on('message', (data) => {
    const at = performance.now();
    const event: ServerEvent = JSON.parse(String(data));
    if (event.type === 'error') failure ??= event.message;
    onEvent(event, at);
  });
  socket.send(JSON.stringify({ type: 'session_select', action: 'new', streaming } satisfies ClientFrame));

  const startedAt = performance.now();
  return {
    startedAt,
    async stream(audio, isDone) {
      let dueAt = startedAt;
      for (const frame of microphone(audio)) {
        const pcm = Int16Array.from(frame, (sample) => Math.round(sample * 32768));
        dueAt += FRAME_MS;
        await sleep(Math.max(0, Math.ceil(dueAt - performance.now())));
        if (failure) throw new Error(`Beckon failed: ${failure}`);
        if (isDone()) break;
        socket.send(pcm);
      }
      socket.close();
      await once(socket, 'close');
    },
  };
}
