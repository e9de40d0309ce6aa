import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { type ConnectionLimits, RETRY_AFTER_SECONDS } from './connection-limits.ts';

interface Connection {
  /** Of its latest exchange, until that is over. */
  response?: ServerResponse;
  /** Oldest first. */
  unanswered: ServerResponse[];
  /** What had been read at the last look at this request. */
  readBefore?: number;
}

type Refusal = [status: number, detail: string];

const BUSY: Refusal = [503, 'Beckon has too many slow or idle connections, and closed this one. Try again.'];
const STALLED: Refusal = [408, 'The request arrived too slowly. Send it again.'];
const MALFORMED: Refusal = [400, 'This is not a valid HTTP/1.1 request. For HTTPS, put a proxy in front of Beckon.'];
const BY_PARSER_CODE: Record<string, Refusal> = {
  ERR_HTTP_REQUEST_TIMEOUT: STALLED,
  HPE_HEADER_OVERFLOW: [431, 'The address and headers are over the limit of 16 KiB.'],
};

/** A smaller reply goes straight into the system's buffers. */
const LARGE_REPLY_BYTES = 64 * 1024;
/** The limit on connections bounds smaller bodies well enough, and counting them would slow every signal. */
const LARGE_BODY_BYTES = 4096;

/** Beckon has the whole request, and has not begun its answer. A WebSocket always counts as that. */
const isBeingServed = ({ response }: Connection): boolean => response?.req.complete === true && !response.headersSent;

/** An upload goes to the disk as it comes. */
const mayHoldMuch = ({ headers }: IncomingMessage): boolean =>
  !(Number(headers['content-length']) <= LARGE_BODY_BYTES) && !headers['content-type']?.startsWith('multipart/');

/**
 * Bounds what clients can make a listener hold. Room is made by closing whatever has waited longest, so those who hold
 * on cannot keep out those who come and go.
 */
export function limitConnections(app: FastifyInstance, limits: ConnectionLimits): void {
  // Both are kept with the oldest first.
  const connections = new Map<Socket, Connection>();
  const held = new Map<IncomingMessage | ServerResponse, { socket: Socket; bytes: number }>();
  let heldBytes = 0;

  function refuse(socket: Socket, [status, detail]: Refusal): void {
    const [first, second] = connections.get(socket)?.unanswered ?? [];
    // Words in the middle of another answer would pass for a part of it.
    if (socket.writable && !first?.headersSent && !second) {
      const body = JSON.stringify({ detail });
      const retry = status === 503 ? `retry-after: ${RETRY_AFTER_SECONDS}\r\n` : '';
      const headers = `connection: close\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n${retry}`;
      socket.write(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\n${headers}\r\n${body}`);
    }
    connections.delete(socket);
    socket.destroy();
  }

  function release(message: IncomingMessage | ServerResponse): void {
    heldBytes -= held.get(message)?.bytes ?? 0;
    held.delete(message);
  }

  function hold(message: IncomingMessage | ServerResponse, socket: Socket, bytes: number): void {
    if (!connections.has(socket)) return;
    if (!held.has(message)) message.once('close', () => release(message));
    held.set(message, { socket, bytes: bytes + (held.get(message)?.bytes ?? 0) });
    heldBytes += bytes;
    for (const [oldest, holder] of held) {
      if (heldBytes <= limits.heldBytes || oldest === message) break;
      release(oldest);
      refuse(holder.socket, BUSY);
    }
  }

  function makeRoom(): void {
    for (const [socket, connection] of connections) {
      if (connections.size <= limits.connections) return;
      if (!isBeingServed(connection)) refuse(socket, BUSY);
    }
  }

  function dropStalled(): void {
    for (const [socket, connection] of connections) {
      const request = connection.response?.req;
      // With bytes waiting to be taken, it is Beckon that is slow.
      const isAwaited = request?.complete === false && request.readableLength === 0;
      const brought = socket.bytesRead - (connection.readBefore ?? Number.NEGATIVE_INFINITY);
      connection.readBefore = isAwaited ? socket.bytesRead : undefined;
      if (isAwaited && brought < limits.paceBytes) refuse(socket, STALLED);
    }
  }

  app.server.on('connection', (socket: Socket) => {
    const unanswered: ServerResponse[] = [];
    connections.set(socket, { unanswered });
    socket.once('close', () => {
      connections.delete(socket);
      // Node 22 never tells an answer that waits behind another, and a stream would stay subscribed for ever.
      for (const waiting of unanswered) if (!waiting.socket && !waiting.destroyed) waiting.destroy().emit('close');
    });
    makeRoom();
  });
  app.server.removeAllListeners('clientError').on('clientError', ({ code = '' }: NodeJS.ErrnoException, socket) => {
    refuse(socket as Socket, BY_PARSER_CODE[code] ?? MALFORMED);
  });
  // Silence is fine while an answer is being worked out, or between the events of a stream.
  app.server.setTimeout(limits.unreadMs, (socket: Socket) => {
    if (socket.writableLength > 0 || !connections.get(socket)?.unanswered.length) socket.destroy();
  });

  app.addHook('onRequest', ({ raw: request }, reply, done) => {
    const { socket } = request;
    const connection = connections.get(socket);
    if (connection && connection.unanswered.push(reply.raw) > limits.pipelined) socket.destroy();
    if (socket.destroyed) return void reply.hijack();
    if (!connection) return done();
    connections.delete(socket);
    connections.set(socket, Object.assign(connection, { response: reply.raw, readBefore: undefined }));
    reply.raw.once('finish', () => {
      connection.unanswered.shift();
      if (connection.response === reply.raw && request.complete) connection.response = undefined;
    });
    // Listening any sooner would set the body flowing with nobody to take it.
    if (mayHoldMuch(request))
      request.once('resume', () => request.on('data', ({ length }) => hold(request, socket, length)));
    done();
  });
  app.addHook('onSend', (request, reply, payload, done) => {
    const { length = 0 } = (payload ?? {}) as { length?: number };
    if (length > LARGE_REPLY_BYTES) hold(reply.raw, request.raw.socket, length);
    done();
  });

  const sweep = setInterval(dropStalled, limits.paceMs).unref();
  app.addHook('onClose', async () => clearInterval(sweep));
}
