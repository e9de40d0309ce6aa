import { Agent, FormData, request } from 'undici';
import type { z } from 'zod';
import { readBody } from '../../net/read-body.ts';
import { explainRefusal } from './explain-refusal.ts';
import { ServiceError } from './service-error.ts';

/** What the owner gives for a service. */
export interface Account {
  apiKey: string;
  /** In place of the service's own address. */
  baseUrl?: string;
  /** How long the service may say nothing. */
  silenceMs?: number;
}

export interface CloudSetup extends Account {
  label: string;
  baseUrl: string;
  headers: Record<string, string>;
  keyOptional?: boolean;
}

/** With a body, a call is a POST. Calls fail with a `ServiceError`, or with their signal's reason. */
export interface CloudService {
  json<Reply>(path: string, reply: z.ZodType<Reply>, signal: AbortSignal, body?: object): Promise<Reply>;
  /** A binary reply, as it arrives. */
  bytes(path: string, signal: AbortSignal, body: object): AsyncIterable<Buffer>;
  close(): Promise<void>;
}

/** Long enough to span the pauses of a conversation, so that a reply does not begin with a handshake. */
const KEEP_ALIVE_MS = 120_000;
const MAX_REPLY_BYTES = 16 * 1024 * 1024;
const MAX_ERROR_BYTES = 16 * 1024;
/** Ends a reply that trickles on without ever falling silent. */
const MAX_CALL_MS = 120_000;

/** Plain requests to one service. Redirects are not followed, since they would take the key elsewhere. */
export function createCloudService(setup: CloudSetup): CloudService {
  const { label, apiKey, baseUrl, silenceMs = 10_000 } = setup;
  const dispatcher = new Agent({
    keepAliveTimeout: KEEP_ALIVE_MS,
    connectTimeout: Math.min(silenceMs, 10_000),
    headersTimeout: silenceMs,
    bodyTimeout: silenceMs,
    maxResponseSize: MAX_REPLY_BYTES,
  });
  const nonsense = (): ServiceError => new ServiceError('generic', `${label} sent an answer that makes no sense.`);

  function explain(error: unknown): ServiceError {
    if (error instanceof ServiceError) return error;
    const { name, code } = error as NodeJS.ErrnoException;
    if (name === 'SyntaxError' || name === 'ZodError') return nonsense();
    if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') return new ServiceError('generic', `${label} sent too much.`);
    if (name.endsWith('TimeoutError')) return new ServiceError('network', `${label} did not answer in time.`);
    return new ServiceError('network', `The connection to ${label} failed (${code ?? name}), so check the network.`);
  }

  async function send(
    path: string,
    signal: AbortSignal,
    body?: object,
  ): Promise<{ type: string; body: AsyncIterable<Buffer> & { json(): Promise<unknown>; dump(): Promise<void> } }> {
    if (!apiKey && !setup.keyOptional) throw new ServiceError('auth', `${label} needs an API key in Settings.`);
    const isJson = body && !(body instanceof FormData);
    const response = await request(baseUrl.replace(/\/+$/, '') + path, {
      dispatcher,
      method: body ? 'POST' : 'GET',
      headers: { ...setup.headers, ...(isJson && { 'content-type': 'application/json' }) },
      body: isJson ? JSON.stringify(body) : (body as FormData | undefined),
      signal: AbortSignal.any([signal, AbortSignal.timeout(MAX_CALL_MS)]),
      // A slow reader must not hold up the service, which counts open requests against a limit.
      highWaterMark: MAX_REPLY_BYTES,
    });
    if (response.statusCode < 300) return { type: String(response.headers['content-type']), body: response.body };
    const { bytes } = await readBody(response, MAX_ERROR_BYTES);
    throw explainRefusal(label, apiKey, response.statusCode, bytes.toString());
  }

  return {
    async json(path, reply, signal, body) {
      try {
        return reply.parse(await (await send(path, signal, body)).body.json());
      } catch (error) {
        signal.throwIfAborted();
        throw explain(error);
      }
    },
    async *bytes(path, signal, body) {
      try {
        const response = await send(path, signal, body);
        let length = 0;
        if (/^text\/|json|xml/.test(response.type)) await response.body.dump();
        else {
          for await (const chunk of response.body) {
            length += chunk.length;
            yield chunk;
          }
        }
        if (!length) throw nonsense();
      } catch (error) {
        signal.throwIfAborted();
        throw explain(error);
      }
    },
    close: () => dispatcher.destroy(),
  };
}
