import { once } from 'node:events';
import { expect, onTestFinished } from 'vitest';
import WebSocket from 'ws';

const TURN_ENDS = ['audio_end', 'interrupt', 'error'];

/** A socket client that records every event, and is closed when the current test ends. */
export async function connect(beckon, select = {}) {
  const socket = new WebSocket(`${beckon.url.replace('http', 'ws')}/ws`);
  onTestFinished(() => socket.terminate());
  const events = [];
  let cursor = 0;
  socket.on('message', (data) => events.push({ ...JSON.parse(data), at: performance.now() }));
  const closed = new Promise((resolve) => socket.on('close', resolve));
  await once(socket, 'open');

  const client = {
    socket,
    events,
    closed,
    send: (frame) => socket.send(JSON.stringify(frame)),
    all: (type) => events.filter((event) => event.type === type),
    /** Waits for the next event of one of these types, after the one that it last returned. */
    async next(...types) {
      const find = () => events.findIndex(({ type }, index) => index >= cursor && types.includes(type));
      const signal = AbortSignal.timeout(60_000);
      while (find() < 0 && !signal.aborted) await once(socket, 'message', { signal }).catch(() => {});
      expect(find(), `waiting for ${types}`).not.toBe(-1);
      cursor = find() + 1;
      return events[cursor - 1];
    },
    /** Waits for the end of a turn, and returns the events since the last one returned. */
    async turn() {
      const from = cursor;
      await client.next(...TURN_ENDS);
      return events.slice(from, cursor);
    },
    type(command) {
      client.send({ type: 'command', command });
      return client.turn();
    },
  };
  if (select) client.send({ type: 'session_select', action: 'new', ...select });
  return client;
}

/** The types of these events, with repeats in a row shown once. */
export const orderOf = (events) => events.map(({ type }) => type).filter((type, index, all) => type !== all[index - 1]);

/** The latest chat, as `role: text` lines. */
export async function latestChat(beckon) {
  const [{ id }] = await beckon.get('/api/sessions');
  return (await beckon.get(`/api/sessions/${id}/messages`)).map(({ role, text }) => `${role}: ${text}`);
}
