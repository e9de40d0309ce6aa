import { expect, test } from 'vitest';
import { createTinyChat } from './tiny-chat.ts';

test('keeps the system text and 8 to 15 exchanges of a long chat, from a start that seldom moves', () => {
  const { rewrite } = createTinyChat(undefined);
  const history = [{ type: 'system', text: 'Be brief.' }];
  const starts = new Set();
  for (let count = 1; count < 40; count++) {
    history.push({ type: 'user', text: `#${count}` }, { type: 'model', response: [] });
    const [first, ...rest] = rewrite(history);
    const kept = rest.filter(({ text }) => text?.startsWith('#'));
    expect([first, kept.at(-1).text]).toEqual([history[0], `#${count}`]);
    expect(kept.length).toBe(count < 8 ? count : 8 + (count % 8));
    starts.add(kept[0].text);
  }
  expect([...starts]).toEqual(['#1', '#9', '#17', '#25']);
});

test('says a reminder that was set as the tool put it, and leaves other results to the model', () => {
  const { readyReply } = createTinyChat(undefined);
  const after = (name, result) => readyReply([{ type: 'model', response: [{ type: 'functionCall', name, result }] }]);
  const set = 'The reminder is set: "Lock up." at 10:00 PM.';
  expect(after('set_reminder', set)).toBe(set);
  expect(after('read_page', set)).toBeUndefined();
});
