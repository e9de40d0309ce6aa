import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Dice } from './dice.ts';
import { acts, markIn, type Seen } from './evidence.ts';
import { misbehave, type Trouble } from './misbehave.ts';

/** Awaited before a request is answered. Each may be replaced at any time. */
export interface Hooks {
  /** `node` is the API key that it came with. */
  model?(mark: string, node: string): Trouble | undefined | Promise<undefined>;
  action?(): Promise<unknown>;
  event?(id: string): Trouble | undefined;
}

/** The model, the action and the receiver of events, on one loopback port. */
export interface Outside {
  /** `host:port`. */
  target: string;
  seen: Seen;
  hooks: Hooks;
  close(): void;
}

export const ACTION = 'update_crm';

function completion(delta: object, finish_reason: string): string {
  const usage = { prompt_tokens: 100, completion_tokens: 10, total_tokens: 110 };
  const chunks = [{ choices: [{ index: 0, delta }] }, { choices: [{ index: 0, delta: {}, finish_reason }], usage }];
  return [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
}

export async function startOutside(dice: Dice): Promise<Outside> {
  const seen: Seen = { actions: [], events: [] };
  const hooks: Hooks = {};

  async function model(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { messages } = (await json(request)) as { messages: { role: string; content: unknown }[] };
    const mark = markIn(JSON.stringify(messages)) ?? '';
    const trouble = await hooks.model?.(mark, request.headers.authorization?.split(' ')[1] ?? '');
    await sleep(dice.of(mark).between(5, 50));
    const call = { index: 0, id: 'call', function: { name: ACTION, arguments: JSON.stringify({ mark }) } };
    const reply =
      acts(mark) && messages.at(-1)?.role !== 'tool'
        ? completion({ tool_calls: [call] }, 'tool_calls')
        : completion({ content: `Handled ${mark}.` }, 'stop');
    misbehave(response, trouble, 'text/event-stream', reply);
  }

  async function action(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { mark } = (await json(request)) as { mark: string };
    seen.actions.push(mark);
    await hooks.action?.();
    await sleep(dice.of(mark).between(5, 50));
    response.end('Updated.');
  }

  async function event(request: IncomingMessage, response: ServerResponse): Promise<void> {
    await json(request);
    const id = String(request.headers['x-youselfbot-delivery']);
    const trouble = hooks.event?.(id);
    seen.events.push({ id, accepted: trouble === undefined || trouble === 'trickle' || trouble === 'break' });
    misbehave(response, trouble, 'text/plain', 'Thank you. '.repeat(200));
  }

  const routes: Record<string, typeof model> = { '/v1/chat/completions': model, '/action': action, '/events': event };
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const route = routes[request.url ?? ''];
    // A sender that is killed leaves half a request.
    if (route) route(request, response).catch(() => response.destroy());
    else response.writeHead(404).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    target: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    hooks,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
