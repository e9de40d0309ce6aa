import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import type { ClientFrame, ServerEvent } from '../../src/protocol/frames.ts';
import { FRAME_MS, microphone } from './microphone.ts';

/** Turn-taking goes by the audio's own time, so what is not timed can be sent this many times as fast. */
export const HURRY = 4;

/** Milliseconds of the microphone's audio. */
export interface Pace {
  /** Room noise before the clip. */
  leadMs?: number;
  /** This much is sent at once, as if the microphone had been on before the connection. */
  headStartMs?: number;
  /** The stretch that is hurried. */
  hurryMs?: [from: number, to: number];
}

export interface Connection {
  /** When the microphone's first sample was taken. */
  startedAt: number;
  type(command: string): void;
  /** Sends each frame once its last sample would have been recorded, until `isDone`, and then hangs up. */
  stream(audio: Float32Array, isDone: () => boolean, pace?: Pace): Promise<void>;
}

/** Opens a new chat. */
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
    type: (command) => socket.send(JSON.stringify({ type: 'command', command } satisfies ClientFrame)),
    async stream(audio, isDone, { leadMs, headStartMs = 0, hurryMs: [from, to] = [0, 0] } = {}) {
      let sentMs = 0;
      for (const frame of microphone(audio, leadMs)) {
        const pcm = Int16Array.from(frame, (sample) => Math.round(sample * 32768));
        sentMs += FRAME_MS;
        const hurriedMs = Math.max(0, Math.min(sentMs, to) - from);
        const dueAt = startedAt - headStartMs + sentMs - hurriedMs + hurriedMs / HURRY;
        await sleep(Math.max(0, Math.ceil(dueAt - performance.now())));
        if (failure || isDone()) break;
        socket.send(pcm);
      }
      socket.close();
      if (failure) throw new Error(`The conversation failed: ${failure}`);
      await once(socket, 'close');
    },
  };
}

export const samplesOf = ({ data }: { data: string }): Int16Array =>
  new Int16Array(new Uint8Array(Buffer.from(data, 'base64')).buffer);
