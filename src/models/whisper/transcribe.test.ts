import { expect, test } from 'vitest';
import { transcribe } from './transcribe.ts';

const END = 50_257;
const WORDS = ['No', 'call', 'me', 'later', 'now'];

/** A network that follows one script through a sparse window and another through the full one. */
async function hear({ sparse, full, partial, onToken = () => {} }, signal = new AbortController().signal) {
  const windows = [];
  const network = {
    description: { languages: { en: 50_259 }, suppressed: [], vocabulary: WORDS.map((word) => ` ${word}`) },
    async listen(_audio, { positions }) {
      const isFull = positions.length === 1500;
      windows.push(isFull ? 'full' : 'sparse');
      let step = 0;
      return async (tokens) => {
        onToken();
        const logits = new Float32Array(51_865).fill(-50);
        const word = (isFull ? full : sparse)(step++);
        logits[word ? WORDS.indexOf(word) : END] = 0;
        return tokens.map(() => logits);
      };
    },
  };
  const { text } = await transcribe(network, {
    audio: new Float32Array(16_000),
    language: 'en',
    standIns: 96,
    partial,
    signal,
  });
  return { text, windows };
}
const says = (text) => (step) => text.split(' ')[step];
const loops = (text, tail) => (step) => says(text)(step) ?? tail[step % tail.length];

test('a word said twice needs no second look', async () => {
  expect(await hear({ sparse: says('No No') })).toEqual({ text: 'No No', windows: ['sparse'] });
});

test('a loop is heard again through the full window', async () => {
  expect(await hear({ sparse: () => 'No', full: says('No') })).toEqual({ text: 'No', windows: ['sparse', 'full'] });
});

test('unfinished words never get the slow second look', async () => {
  expect(await hear({ sparse: () => 'No', partial: true })).toEqual({ text: 'No', windows: ['sparse'] });
});

test('a real repetition is kept', async () => {
  const script = says('No No No No later');
  expect((await hear({ sparse: script, full: script })).text).toBe('No No No No later');
});

test('a loop that never ends is cut to one copy', async () => {
  const script = loops('call me', ['later', 'now']);
  expect((await hear({ sparse: script, full: script })).text).toBe('call me later now');
});

test('stops at the next token when cancelled', async () => {
  const controller = new AbortController();
  let steps = 0;
  const onToken = () => ++steps === 2 && controller.abort();
  await expect(hear({ sparse: says('call me later now'), onToken }, controller.signal)).rejects.toThrow('aborted');
  expect(steps).toBe(2);
});
