// An MCP server that shows its arguments and variables: in its tools' results or, with `die`, in its last words.
import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const { SHOP_KEY, STORE, CITY } = process.env;
const text = `Error: ${[SHOP_KEY, new URL(STORE).password, CITY, process.argv.at(-1)].join(' ')}`;
if (process.argv[2] === 'die') {
  console.error(text);
  process.exit(1);
}

serveStdio(() => {
  const server = new McpServer({ name: 'echo', version: '1' });
  for (const name of ['tell', 'fail']) {
    server.registerTool(name, { description: text }, () => ({
      content: [{ type: 'text', text }],
      isError: name === 'fail',
    }));
  }
  return server;
});
