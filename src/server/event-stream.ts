import type { OutgoingHttpHeaders } from 'node:http';
import type { FastifyReply } from 'fastify';
import { HEARTBEAT_MS } from '../protocol/support.ts';

export interface EventStream<Event> {
  /** Does nothing once the stream is closed. A reader who falls too far behind is cut off, and must open it again. */
  send(event: Event, id?: number): void;
  /** Resolves when there is room for more, or the stream is closed. Wait for it between the events of a long replay. */
  drained(): Promise<void>;
  /** Runs these when the stream closes from either end, or at once if it has. */
  onClose(...cleanups: (() => void)[]): void;
  end(): void;
}

const MAX_UNREAD_BYTES = 1024 * 1024;

/** Takes over a reply as server-sent events, each named after its `type`. It keeps the headers that are already set. */
export function openEventStream<Event extends { type: string }>(reply: FastifyReply): EventStream<Event> {
  const response = reply.hijack().raw;
  response.writeHead(200, {
    ...(reply.getHeaders() as OutgoingHttpHeaders),
    'content-type': 'text/event-stream; charset=utf-8',
    'cache-control': 'no-store, no-transform',
    // Otherwise nginx holds events back until its buffer is full.
    'x-accel-buffering': 'no',
  });
  response.flushHeaders();

  function write(text: string): void {
    if (response.destroyed || response.writableEnded) return;
    if (response.writableLength > MAX_UNREAD_BYTES) response.destroy();
    else response.write(text);
  }

  function onClose(...cleanups: (() => void)[]): void {
    const run = (): void => {
      for (const cleanup of cleanups) cleanup();
    };
    if (response.destroyed) run();
    else response.once('close', run);
  }

  function drained(): Promise<void> {
    if (!response.writableNeedDrain) return Promise.resolve();
    return new Promise((resolve) => {
      const done = (): void => {
        response.off('drain', done).off('close', done);
        resolve();
      };
      response.on('drain', done).on('close', done);
    });
  }

  const heartbeat = setInterval(write, HEARTBEAT_MS, ':\n\n');
  onClose(() => clearInterval(heartbeat));
  return {
    send: (event, id) =>
      write(`${id === undefined ? '' : `id: ${id}\n`}event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`),
    drained,
    onClose,
    end: () => void response.end(),
  };
}
