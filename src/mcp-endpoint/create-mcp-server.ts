import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { Bot } from '../protocol/bots.ts';
import type { Page } from '../protocol/page.ts';
import { askRequest, sayRequest } from '../protocol/remote.ts';
import type { Trigger } from '../protocol/triggers.ts';
import type { Listener } from '../server/create-listener.ts';

/** Each tool is a call to the local API, and so is checked and limited exactly as that is. */
export function createMcpServer(owner: Listener, withMemory: boolean): McpServer {
  const server = new McpServer({ name: 'beckon', version: '1' });

  async function api<Reply>(url: string, payload?: object): Promise<Reply> {
    const response = await owner.inject({ method: payload ? 'POST' : 'GET', url, payload });
    if (response.statusCode >= 400) throw new Error(response.json().detail);
    return response.json();
  }

  function offer<Input extends z.ZodObject>(
    name: string,
    description: string,
    input: Input,
    run: (args: z.output<Input>) => Promise<unknown>,
  ): void {
    server.registerTool(name, { description, inputSchema: input as z.ZodObject }, async (args) => ({
      content: [{ type: 'text', text: JSON.stringify(await run(args as z.output<Input>)) }],
    }));
  }

  async function triggers(): Promise<Trigger[]> {
    const bots = await api<Page<Bot>>('/v1/dashboard/bots?limit=1000');
    const pages = await Promise.all(
      bots.items.map(({ id }) => api<Page<Trigger>>(`/v1/dashboard/bots/${id}/triggers?limit=1000`)),
    );
    return pages.flatMap(({ items }) => items);
  }

  offer('speak', 'Says a sentence or two aloud to the owner.', sayRequest, (args) => api('/api/say', args));
  offer('ask_owner', 'Asks the owner a question aloud. The answer is null if none comes in time.', askRequest, (args) =>
    api('/api/ask', args),
  );
  offer('list_triggers', 'Lists the triggers that can be signalled.', z.object({}), async () =>
    (await triggers()).map(({ id, name, enabled }) => ({ id, name, enabled })),
  );
  offer(
    'signal_trigger',
    'Wakes a trigger with a body. Its run goes on in the background.',
    z.object({ id: z.string(), body: z.string() }),
    async ({ id, body }) => {
      const trigger = (await triggers()).find((one) => one.id === id);
      if (!trigger?.enabled) throw new Error('There is no enabled trigger with this id. list_triggers gives them.');
      return api(`/v1/dashboard/bots/${trigger.bot_id}/triggers/${trigger.id}/test`, { body });
    },
  );
  if (withMemory) {
    offer('list_facts', 'Lists what Beckon knows about the owner.', z.object({}), () => api('/api/facts'));
    offer('search_chats', "Searches the owner's past chats.", z.object({ query: z.string() }), ({ query }) =>
      api(`/api/search?${new URLSearchParams({ q: query })}`),
    );
  }
  return server;
}
