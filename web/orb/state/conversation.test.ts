import { expect, test } from 'vitest';
import { applyEvent, disconnect, emptyConversation } from './conversation.ts';

const after = (...events) => events.reduce((state, event) => applyEvent(state, event, 0), emptyConversation);
const exchange = [
  { type: 'session', session_id: 'a', name: 'New Chat' },
  { type: 'transcript', text: 'Book it for' },
  { type: 'thinking_start' },
  { type: 'audio_start', text: 'When?', expression: 'smile', sampleRate: 22_050 },
  { type: 'caption', text: 'When?' },
];

test('a finished exchange stays to be read, also when its chat is renamed', () => {
  const state = after(...exchange, { type: 'audio_end' }, { type: 'session', session_id: 'a', name: 'Booking' });
  expect(state).toMatchObject({ phase: 'idle', heard: 'Book it for', phrases: ['When?'] });
});

test('an amended transcript replaces the words and the reply to them', () => {
  const state = after(
    ...exchange,
    { type: 'interrupt' },
    { type: 'transcript', text: 'Book it for two', amends: true },
  );
  expect(state).toMatchObject({ phase: 'thinking', heard: 'Book it for two', phrases: [], interrupted: false });
});

test.each([[{ type: 'thinking_start' }], [{ type: 'session', session_id: 'b', name: 'Other' }]])(
  'the last exchange gives way to %o',
  (event) => {
    expect(after(...exchange, { type: 'audio_end' }, event)).toMatchObject({ heard: '', phrases: [] });
  },
);

test('a tool that runs twice is shown until both calls are done', () => {
  const tool = (status) => ({ type: 'tool_status', tool: 'web_search', status });
  expect(after(tool('running'), tool('running'), tool('done')).tools).toEqual(['web_search']);
});

test('a question outlives a stray error, but not its timeout or the connection', () => {
  const ask = { type: 'confirmation_request', request_id: 'r', tool: 't', args: {}, timeout_seconds: 30 };
  expect(after(ask, { type: 'error', kind: 'generic', message: 'Bad frame' }).approvals).toHaveLength(1);
  expect(after(ask, { type: 'confirmation_timeout', request_id: 'r', tool: 't' }).approvals).toEqual([]);
  expect(disconnect(after(ask)).approvals).toEqual([]);
});
