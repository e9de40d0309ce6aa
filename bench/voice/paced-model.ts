import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_TOKEN_MS = 200;
const TOKEN_MS = 10;
/** About 1.3 tokens a word, as in real models: long words are split, and punctuation stands alone. */
const TOKEN = / ?\w{1,7}|\W/g;

export interface PacedModel {
  url: string;
  /** The calls since the reply was last set. */
  calls: { requestAt: number; firstTokenAt?: number }[];
  /** Sets the answer to every call from now on, speculative ones included. */
  script(reply: string): void;
  close(): void;
}

/** A Chat Completions server with the pace of a fast hosted model: 200 ms to the first token, then 100 a second. */
export async function startPacedModel(): Promise<PacedModel> {
  let tokens: string[] = [];
  const server = createServer(async (request, response) => {
    request.resume();
    if (request.method !== 'POST') return void response.writeHead(404).end();
    const call: PacedModel['calls'][number] = { requestAt: performance.now() };
    model.calls.push(call);
    const send = (delta: object, finish_reason: string | null): boolean =>
      response.write(`data: ${JSON.stringify({ id: 'paced', choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const [index, content] of tokens.entries()) {
      await sleep(Math.max(0, Math.ceil(call.requestAt + FIRST_TOKEN_MS + index * TOKEN_MS - performance.now())));
      if (response.destroyed) return;
      call.firstTokenAt ??= performance.now();
      send({ role: 'assistant', content }, null);
    }
    send({}, 'stop');
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const model: PacedModel = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    calls: [],
    script(reply) {
      tokens = reply.match(TOKEN) ?? [];
      model.calls = [];
    },
    close: () => server.close().closeAllConnections(),
  };
  return model;
}
