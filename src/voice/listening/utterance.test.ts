import { expect, test } from 'vitest';
import { followUtterance } from './utterance.ts';

/** Speech in frames 0 to 30 and 50 to 80, with a recogniser that answers by the span that it is given. */
async function turnOf(transcripts) {
  const heard = [];
  const utterance = followUtterance({
    onset: 0,
    afterMs: 0,
    tape: { slice: (from, to) => `${from}-${to}`, timeOf: (frame) => frame * 32 },
    echo: { clean: (span) => span },
    detector: { turnEnded: async () => 1 },
    transcribe: async (span) => ({ text: transcripts[span], confidence: 1 }),
    herWords: () => undefined,
    patienceMs: () => 0,
    judge() {},
    onHearing: (hearing) => heard.push(hearing),
  });
  for (const cue of [
    { type: 'pause', from: 0, to: 30 },
    { type: 'resume', at: 50 },
    { type: 'pause', from: 0, to: 80 },
    { type: 'end' },
  ]) {
    utterance.follow(cue);
    await utterance.judged();
  }
  return heard.find(({ type }) => type === 'turn').text;
}

test('the words after a pause are not lost when the recogniser stops at it', async () => {
  expect(await turnOf({ '0-30': 'Book it.', '0-80': 'Book it.', '30-80': 'For Tuesday.' })).toBe(
    'Book it. For Tuesday.',
  );
});

test('nor are they doubled when it only changed its mind about the first ones', async () => {
  expect(await turnOf({ '0-30': 'Look at it, Paul.', '0-80': 'Book it Tuesday.', '30-80': 'Tuesday' })).toBe(
    'Book it Tuesday.',
  );
});
