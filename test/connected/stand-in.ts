import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * Stands in for a cloud service until the current test ends. `answer(request, response)` returns a JSON body, or
 * `[status, body]`, or nothing when it writes the response itself.
 */
export async function standIn(answer) {
  const service = { url: '', requests: [], connections: 0, answer, close };
  const server = createServer(async (incoming, response) => {
    const { method, headers } = incoming;
    const { pathname: path, searchParams } = new URL(incoming.url, service.url);
    const bytes = await buffer(incoming);
    const body = headers['content-type'] === 'application/json' ? JSON.parse(bytes) : bytes;
    const request = { method, path, query: Object.fromEntries(searchParams), headers, body, closed: false };
    response.on('close', () => Object.assign(request, { closed: true }));
    service.requests.push(request);
    const reply = await service.answer(request, response);
    if (reply === undefined) return;
    const [status, json] = Array.isArray(reply) ? reply : [200, reply];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(json));
  });
  server.on('connection', () => service.connections++);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  service.url = `http://127.0.0.1:${server.address().port}`;
  function close() {
    server.close();
    server.closeAllConnections();
  }
  onTestFinished(close);
  return service;
}
