import { once } from 'node:events';
import { get } from 'node:http';
import fastify from 'fastify';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HEARTBEAT_MS } from '../../src/protocol/support.ts';
import { openEventStream } from '../../src/server/event-stream.ts';

async function open() {
  const app = fastify({ forceCloseConnections: true });
  onTestFinished(() => app.close());
  let stream;
  app.get('/', (_request, reply) => {
    stream = openEventStream(reply);
  });
  const [response] = await once(get(await app.listen({ host: '127.0.0.1', port: 0 })), 'response');
  return { stream, response };
}

test('an event is one data line, and a silent stream has a heartbeat', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { stream, response } = await open();
  stream.send({ type: 'note', text: 'a\n\nb' }, 7);
  vi.advanceTimersByTime(HEARTBEAT_MS);
  stream.end();
  stream.send({ type: 'late' });
  expect((await response.toArray()).join('')).toBe(
    'id: 7\nevent: note\ndata: {"type":"note","text":"a\\n\\nb"}\n\n:\n\n',
  );
});

test('a reader who does not read is cut off', async () => {
  const { stream } = await open();
  const closed = vi.fn();
  stream.onClose(closed);
  for (let n = 0; n < 500; n++) stream.send({ type: 'bulk', text: 'x'.repeat(100_000) });
  await stream.drained();
  await expect.poll(() => closed.mock.calls.length).toBe(1);
  stream.onClose(closed);
  expect(closed).toHaveBeenCalledTimes(2);
});
