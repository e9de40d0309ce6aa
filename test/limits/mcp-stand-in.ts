import { standIn } from '../connected/stand-in.ts';

/**
 * An MCP server that misbehaves as the SDK's would not. `tools` maps a name to `(request, response, start) => result`,
 * where `start` is the text of its reply up to the result. Each tool's schema is the JSON text `schema`.
 */
export function mcpStandIn(tools, schema = '{"type":"object"}') {
  return standIn((request, response) => {
    if (request.method !== 'POST') return [405, {}];
    const { id, method, params } = request.body;
    const start = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`;
    const answer = (json) =>
      void response.writeHead(200, { 'content-type': 'application/json' }).end(`${start}${json}}`);
    const listed = Object.keys(tools).map((name) => `{"name":"${name}","inputSchema":${schema}}`);
    const serverInfo = { name: 'stand-in', version: '1' };
    if (id === undefined) return [202, {}];
    if (method === 'tools/list') return answer(`{"tools":[${listed}]}`);
    if (method === 'initialize') {
      return answer(JSON.stringify({ protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo }));
    }
    if (method !== 'tools/call') return { jsonrpc: '2.0', id, error: { code: -32601, message: 'No such method' } };
    const result = tools[params.name](request, response, start);
    return result && answer(result);
  });
}
