import type { Client } from '../../client/create-client.ts';
import { readEvents } from '../../client/read-events.ts';
import { segment } from '../../client/transport.ts';
import type { ServerEvent } from '../../protocol/frames.ts';
import { ExitError } from '../exit-error.ts';
import { isYes } from '../terminal/input.ts';
import { printable, printableJson, tell } from '../terminal/output.ts';
import type { Keyboard } from './open-keyboard.ts';

export interface TurnSetup {
  server: Client;
  chatId: string;
  /** Missing when nobody is there to approve a tool. */
  keyboard(): Keyboard | undefined;
  /** Whether to print the reply as it comes. */
  shown: boolean;
  signal: AbortSignal;
}

type Question = Extract<ServerEvent, { type: 'confirmation_request' }>;

/** Sends one message, and resolves to the whole reply. */
export async function takeTurn(text: string, { server, chatId, keyboard, shown, signal }: TurnSetup): Promise<string> {
  const path = `/api/sessions/${segment(chatId)}`;
  let reply = '';
  let midLine = false;
  let asking = new AbortController();

  function write(words: string): void {
    reply += words;
    if (shown) process.stdout.write(printable(midLine ? words : words.trimStart()));
    midLine = shown;
  }

  function endLine(): void {
    if (midLine) process.stdout.write('\n');
    midLine = false;
  }

  async function confirm({ request_id, tool, args }: Question): Promise<void> {
    asking = new AbortController();
    const withdrawn = asking.signal;
    tell(`Beckon wants to use ${tool} with ${printableJson(JSON.stringify(args ?? {}, null, 2))}`);
    const answer = await keyboard()?.answer('Allow it? [y/N] ', withdrawn);
    if (answer === undefined) tell('Denied, since there is no terminal to ask at.');
    if (withdrawn.aborted) return;
    await server.send('POST', `${path}/confirmations/${segment(request_id)}`, {
      body: { approve: isYes(answer ?? '') },
    });
  }

  try {
    const headers = { accept: 'text/event-stream' };
    const response = await server.send('POST', `${path}/messages`, { body: { text }, headers, signal });
    for await (const event of readEvents<ServerEvent>(response)) {
      if (event.type === 'thinking_delta') {
        write(event.text);
        continue;
      }
      endLine();
      if (event.type === 'thinking_end') return reply.trim();
      if (event.type === 'error') throw new ExitError('failed', event.message);
      if (event.type === 'tool_status' && event.status === 'running' && process.stderr.isTTY) tell(`(${event.tool})`);
      if (event.type === 'confirmation_request') confirm(event).catch((error: Error) => tell(error.message));
      if (event.type === 'confirmation_timeout') {
        asking.abort();
        tell('No answer came in time, so it was not run.');
      }
    }
    throw new ExitError('failed', 'The server stopped before the reply was whole.');
  } finally {
    asking.abort();
    endLine();
  }
}
