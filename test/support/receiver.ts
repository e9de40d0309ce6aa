import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/**
 * A webhook receiver on a free loopback port. Put its `target` in BECKON_PRIVATE_TARGETS. The caller must `close()` it.
 *
 * `answer(request)` gets `{ method, path, headers, raw, body, at }`, and returns (or promises) a status, `[status,
 * headers]`, `'drop'` to cut the connection, or `'hang'`.
 */
export async function startReceiver(answer = (_request) => 200) {
  const server = createServer(async (incoming, response) => {
    const raw = await buffer(incoming).catch(() => undefined);
    if (!raw) return;
    const { method, url: path, headers } = incoming;
    const request = { method, path, headers, raw, body: JSON.parse(raw.toString() || 'null'), at: Date.now() };
    receiver.requests.push(request);
    const [status, replyHeaders] = [await receiver.answer(request)].flat();
    if (status === 'drop') incoming.socket.destroy();
    else if (status !== 'hang') response.writeHead(status, replyHeaders).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const target = `127.0.0.1:${server.address().port}`;
  const receiver = {
    target,
    url: `http://${target}`,
    answer,
    requests: [],
    /** The requests about one conversation. */
    about: (sessionId) => receiver.requests.filter(({ body }) => body?.session_id === sessionId),
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return receiver;
}
