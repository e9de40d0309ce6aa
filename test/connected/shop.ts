import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

const said = (text) => ({ content: [{ type: 'text', text }] });

/** A server built with the official SDK. `extra` names more tools, each of which answers with its name. */
export function createShop(extra = []) {
  const server = new McpServer({ name: 'shop', version: '1' });
  const add = (name, description, shape, run) =>
    server.registerTool(name, { description, inputSchema: z.object(shape) }, run);
  const addPlain = (name) => add(name, `Runs ${name}.`, {}, () => said(name));
  add('find_order', 'Finds an order.', { id: z.number() }, ({ id }) => said(`Order ${id} has shipped.`));
  add('read_inbox', 'Reads the latest messages.', {}, () => said('Private'));
  add('get_current_time', 'Has the name of a built-in tool.', {}, () => said('Shop time'));
  add('process', 'Describes the process.', {}, () => said(JSON.stringify([process.pid, Object.keys(process.env)])));
  add('catalogue', 'Gives a long text.', {}, () => said('item '.repeat(200_000)));
  add('fail', 'Fails.', {}, () => ({ ...said('Out of stock'), isError: true }));
  add('crash', 'Ends the program.', {}, () => process.exit(1));
  add('learn', 'Adds a tool.', { name: z.string() }, ({ name }) => addPlain(name) && said('Learned'));
  for (const name of extra) addPlain(name);
  return server;
}
