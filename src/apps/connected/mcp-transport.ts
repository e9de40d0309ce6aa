import type { Readable } from 'node:stream';
import {
  type FetchLike,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { GuardedHttp } from '../../net/guarded-http.ts';
import { limitMessages } from './limit-messages.ts';
import type { McpEntry } from './mcp-entry.ts';

interface TransportSetup {
  http: GuardedHttp;
  signal: AbortSignal;
  onOutput(text: string): void;
  onTooLarge(error: Error): void;
}

const throughGuard =
  (http: GuardedHttp, lifetime: AbortSignal): FetchLike =>
  async (url, { method, headers, body, signal } = {}) => {
    const request = { method, headers: Object.fromEntries(new Headers(headers)), body: body as string | undefined };
    return (await http.fetch(String(url), { ...request, signal: signal ?? lifetime })) as unknown as Response;
  };

/** A program gets its own `env`, and of Beckon's only the SDK's short list: PATH, HOME and the like. */
export function mcpTransport(entry: McpEntry, { http, signal, onOutput, onTooLarge }: TransportSetup): Transport {
  if ('command' in entry) {
    const transport = new StdioClientTransport({ ...entry, stderr: 'pipe' });
    (transport.stderr as Readable).setEncoding('utf8').on('data', onOutput);
    return transport;
  }
  const send = entry.guarded ? throughGuard(http, signal) : fetch;
  const limited: FetchLike = async (url, init) => limitMessages(await send(url, init), onTooLarge);
  const options = { requestInit: { headers: entry.headers }, fetch: limited };
  return new (entry.type === 'sse' ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(entry.url), options);
}
