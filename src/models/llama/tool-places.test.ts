import { expect, test } from 'vitest';
import { createToolPlaces } from './tool-places.ts';

const [clock, cancel] = ['clock', 'cancel_reminder'].map((name) => ({ name, description: '', parameters: {} }));
const request = (tools, ...texts) => ({
  tools,
  asked: texts.at(-1),
  history: texts.flatMap((text) => [
    { type: 'user', text },
    { type: 'model', response: [] },
  ]),
});

test('a tool that comes and goes with the topic never changes what has been read', () => {
  const { place } = createToolPlaces();
  const layouts = [
    place(request([clock], 'Hello')),
    place(request([cancel, clock], 'Hello', 'Cancel my reminder')),
    place(request([cancel, clock], 'Hello', 'Cancel my reminder', 'The other one')),
    place(request([clock], 'Hello', 'Cancel my reminder', 'The other one', 'Thanks')),
  ];
  for (const [turn, { head, history }] of layouts.slice(1).entries()) {
    expect(head).toEqual([clock]);
    expect(history.slice(0, -2)).toEqual(layouts[turn].history);
  }
  expect(layouts[3].history[2].text).toMatch(/"cancel_reminder".*\n\nCancel my reminder$/);
  expect(layouts[3].callable).toEqual([clock, cancel]);
});

test('a tool leaves with the message that brought it, or moves on if it is still offered', () => {
  const { place, settle } = createToolPlaces();
  settle([clock]);
  place(request([clock, cancel], 'Cancel'));
  expect(place(request([clock, cancel], 'Cancel it')).history[0].text).toContain('cancel_reminder');
  expect(place(request([clock], 'Hello'))).toMatchObject({ callable: [clock], history: [{ text: 'Hello' }, {}] });
});
