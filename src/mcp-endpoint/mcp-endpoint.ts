import type { NodeMcpRequestHandler } from '@modelcontextprotocol/node';
import type { Core } from '../core.ts';

/** `/mcp` on the owner listener, for the owner's other agents. Its library loads with the first request. */
export function mcpEndpoint({ listeners: { owner }, settings }: Core): void {
  let handler: ReturnType<typeof open> | undefined;

  async function open(): Promise<NodeMcpRequestHandler> {
    const [{ toNodeHandler }, { createMcpHandler }, { createMcpServer }] = await Promise.all([
      import('@modelcontextprotocol/node'),
      import('@modelcontextprotocol/server'),
      import('./create-mcp-server.ts'),
    ]);
    return toNodeHandler(createMcpHandler(() => createMcpServer(owner, settings.get('MCP_MEMORY') === 'on')));
  }

  owner.route({
    method: ['GET', 'POST', 'DELETE'],
    url: '/mcp',
    async handler(request, reply) {
      handler ??= open();
      const handle = await handler;
      reply.hijack();
      await handle(request.raw, reply.raw, request.body);
    },
  });
}
