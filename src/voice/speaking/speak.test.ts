import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { canSpeak } from '../../models/phonemes/can-speak.ts';
import { FLUSH, speak } from './speak.ts';

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
afterEach(() => vi.useRealTimers());

/** Speaks with a voice of one sample a millisecond. A number among the tokens is a wait. */
async function hear(tokens, { costMs = undefined, streams = false, signal = new AbortController().signal } = {}) {
  const heard = { said: [], saidAt: [], events: [], slices: [], gapMs: 0 };
  const startedAt = performance.now();
  let playsUntil = 0;
  const synthesizer = {
    sampleRate: 1000,
    canSpeak,
    streams,
    async *speak(text) {
      heard.said.push(text);
      heard.saidAt.push(performance.now() - startedAt);
      if (costMs) await sleep(costMs(text));
      yield new Int16Array(100 + 60 * text.length);
    },
  };
  async function* text() {
    for (const token of tokens) {
      if (token instanceof Error) throw token;
      if (typeof token === 'number') await sleep(token);
      else yield token;
    }
  }
  const bufferedMs = () => (costMs ? Math.max(0, playsUntil - performance.now()) : 60_000);
  for await (const event of speak(text(), { synthesizer, bufferedMs, signal })) {
    heard.events.push(event.pause ? 'pause' : event.type);
    if (event.type === 'phrase') heard.slices.push(event.text);
    if (event.type !== 'audio') continue;
    if (playsUntil) heard.gapMs += Math.max(0, performance.now() - playsUntil);
    playsUntil = Math.max(playsUntil, performance.now()) + event.pcm.length;
  }
  return heard;
}

async function hearInFakeTime(tokens, costMs) {
  vi.useFakeTimers();
  const heard = hear(tokens, { costMs });
  await vi.advanceTimersByTimeAsync(60_000);
  return heard;
}

const CASES = [
  ['Dr. Lee paid $3.14. Done.', 'Doctor Lee paid 3 dollars and 14 cents.', 'Done.'],
  ['*sighs* **Done** 😀 https://example.com/a?b=c', 'Done'],
  ['It is *really* good (mostly) [1]. (laughs) Yes :)', 'It is really good, mostly.', 'Yes'],
  ['I like it when she *smiles*.', 'I like it when she smiles.'],
  ['Ask J. K. Rowling, e.g. at 3:05 p.m. Then go.', 'Ask J K Rowling, for example at 3 oh 5 PM.', 'Then go.'],
  ['No. 5 is on Main St. It is near.', 'number 5 is on Main Street.', 'It is near.'],
  ['Come on March 3, 2024 or 1999-12-01.', 'Come on March 3rd, 20 24 or December 1st, 19 99.'],
  ['It is €1.5M, 20% off, or $5-10/mo.', 'It is 1.5 million euros, 20 percent off, or 5 to 10 dollars per month.'],
  ['Run 1 km at -3°C.', 'Run 1 kilometer at minus 3 degrees Celsius.'],
  ['Add 2 lbs. of flour and 1 1/2 tsp salt.', 'Add 2 pounds of flour and 1 and a half teaspoons salt.'],
  ['Call (555) 123-4567.', 'Call 5 5 5, 1 2 3, 4 5 6 7.'],
  ['Mail jo.lee@example.com.', 'Mail jo dot lee at example dot com.'],
  ['See [the docs](https://a.b/c_(d)) or visit www.a.b/c.', 'See the docs or visit the link.'],
  ['# Plan\n\n1. Eat\n- [x] Sleep\n\n```js\nx. y\n```\nBye.', 'Plan.', '1, Eat.', 'Sleep.', 'Bye.'],
  ['| Day | Sky |\n|---|---|\n| Monday | clear |\n', 'Day, Sky.', 'Monday, clear.'],
];

const cutUp = (text, sizes) => {
  const tokens = [];
  for (let at = 0; at < text.length; at += tokens.at(-1).length) {
    tokens.push(text.slice(at, at + sizes[tokens.length % sizes.length]));
  }
  return tokens;
};
const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1 });

test.each(CASES)('says %j the same way wherever its tokens end', async (text, ...phrases) => {
  await fc.assert(
    fc.asyncProperty(sizes, async (lengths) => {
      expect((await hear(cutUp(`Hi.\n${text}`, lengths))).said).toEqual(['Hi.', ...phrases]);
    }),
    { numRuns: 25, examples: [[[1]], [[1000]]] },
  );
});

test.each(CASES.slice(0, 2))('opens with %j, a character at a time', async (text, ...phrases) => {
  expect((await hear(text.split(''))).said).toEqual(phrases);
});

test('the slices of any reply join up to it, and no markup is spoken', async () => {
  const scrap = fc.constantFrom(
    ...' \n\r\t*_`[]()|#.,!。😀$5a'.split(''),
    '```',
    'Dr.',
    ' the ',
    'word',
    '你好',
    'http://x',
  );
  await fc.assert(
    fc.asyncProperty(fc.array(scrap, { size: 'medium' }), sizes, async (scraps, lengths) => {
      const { slices, said } = await hear(cutUp(scraps.join(''), lengths));
      expect(slices.join('')).toBe(scraps.join(''));
      expect(said.join('')).not.toMatch(/[*_`#|[\]]/);
    }),
  );
});

test('opens with the first clause, or a few words of a long one, and pauses only between phrases', async () => {
  const short = await hear(['Sure, it is sunny, and warm. Enjoy!']);
  expect(short.slices).toEqual(['Sure,', ' it is sunny, and warm.', ' Enjoy!']);
  expect(short.events.join(' ')).toBe('phrase audio pause phrase audio pause phrase audio');
  const long = await hear(['The weather today in the south of France is warm.']);
  expect(long.said).toEqual(['The weather today', 'in the south of France is warm.']);
});

test('a slow voice does not run dry after a one-word opening', async () => {
  const reply = 'Sure, I can move the meeting with your whole team to the large room on the second floor after lunch.';
  const tokens = reply.split(/(?= )/).flatMap((word) => [word, 13]);
  const { gapMs, said } = await hearInFakeTime(tokens, (text) => 250 + 18 * text.length);
  expect(said.join(' ')).toBe(reply);
  expect(gapMs).toBe(0);
});

test('says what it has at a flush, and when the model stalls', async () => {
  const flushed = await hearInFakeTime(['Checking', FLUSH, 5000, ' It is sunny.'], () => 10);
  expect(flushed).toMatchObject({ said: ['Checking', 'It is sunny.'], saidAt: [0, 5000] });
  expect(flushed.events).not.toContain('pause');
  const stalled = await hearInFakeTime(['One moment.', 5000, ' Done.'], () => 10);
  expect(stalled.said).toEqual(['One moment.', 'Done.']);
  expect(stalled.saidAt[0]).toBeLessThan(400);
});

test('marks sentences in another script, but not a quoted word', async () => {
  const foreign = await hear(['你好，世界。今天很好！']);
  expect(foreign.slices).toEqual(['你好，世界。', '今天很好！']);
  expect(foreign.events.join(' ')).toBe('phrase unspeakable phrase unspeakable');
  expect((await hear(['你好, as they say there.'])).events).toEqual(['phrase', 'audio']);
});

test('fails with its text, and stops when aborted', async () => {
  await expect(hear(['Hi ', new Error('quota')])).rejects.toThrow('quota');
  await expect(hear(['Hi ', 500], { signal: AbortSignal.timeout(5) })).rejects.toThrow(/abort/);
});

test('a voice that streams says a first clause whole when it is already written', async () => {
  const clause = 'I would like to book a table for two,';
  const firstOf = async (streams) => (await hear([`${clause} if that is possible.`], { streams })).slices[0];
  expect(await firstOf(true)).toBe(clause);
  expect((await firstOf(false)).length).toBeLessThan(clause.length);
});
