import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createTurnTaking, FRAME_MS } from './turn-taking.ts';

/** Plays `[probability, frames]` runs, judging each pause at once. Each cue gets the frame that it came at. */
function play(runs, waitMs = 200, watchful = false) {
  const machine = createTurnTaking();
  const cues = [];
  let at = 0;
  for (const probability of runs.flatMap(([value, frames]) => Array(frames).fill(value))) {
    at++;
    const fresh = machine.frame(probability, watchful);
    if (fresh.some(({ type }) => type === 'pause')) fresh.push(...machine.judge(waitMs));
    cues.push(...fresh.map((cue) => ({ ...cue, at })));
  }
  return cues;
}
const types = (cues) => cues.map(({ type }) => type).join(' ');

test('a 200 ms word is a turn, and a click is not', () => {
  expect(
    types(
      play([
        [0, 20],
        [0.9, 6],
        [0, 20],
      ]),
    ),
  ).toBe('start pause ending end');
  expect(
    play([
      [0, 20],
      [0.9, 1],
      [0, 20],
    ]),
  ).toEqual([]);
});

test('a pause shorter than the wait stays inside one utterance', () => {
  const cues = play(
    [
      [0.9, 30],
      [0, 22],
      [0.9, 15],
      [0, 60],
    ],
    1500,
  );
  expect(types(cues)).toBe('start pause resume pause ending end');
  expect(cues.findLast(({ type }) => type === 'pause').from).toBe(0);
});

test('speech over a reply is looked at before it ends', () => {
  const peek = play([[0.9, 40]], 200, true).find(({ type }) => type === 'peek');
  expect(peek.at * FRAME_MS).toBeLessThan(450);
});

test('never ends before it is judged, and a flush needs no more frames', () => {
  const machine = createTurnTaking();
  const cues = [...Array(10).fill(0.9), ...Array(60).fill(0)].flatMap((probability) =>
    machine.frame(probability, false),
  );
  expect([types(cues), machine.needsJudgement()]).toEqual(['start pause', true]);
  expect(types(machine.judge(200))).toBe('ending end');

  for (let frame = 0; frame < 10; frame++) machine.frame(0.9, false);
  expect(types([...machine.flush(), ...machine.judge(1500)])).toBe('pause ending end');
});

test('whatever is heard, the parts of an utterance join up, fit Whisper, and end only after 200 ms of silence', async () => {
  const run = fc.tuple(
    fc.constantFrom(0, 0.4, 0.6, 1),
    fc.oneof(fc.integer({ min: 1, max: 12 }), fc.integer({ min: 1, max: 1200 })),
  );
  await fc.assert(
    fc.property(fc.array(run, { maxLength: 12 }), fc.nat(6000), (runs, waitMs) => {
      const cues = play([...runs, [0, 200]], waitMs);
      expect(types(cues.filter(({ type }) => type !== 'seal'))).toMatch(
        /^(start (pause (ending )?resume )*pause ending end ?)*$/,
      );
      let next;
      for (const cue of cues) {
        if (cue.type === 'start') next = undefined;
        if (cue.type === 'end') expect((cue.at - cue.lastSpeech) * FRAME_MS).toBeGreaterThanOrEqual(200);
        if (cue.from === undefined) continue;
        expect(cue.from).toBe(next ?? cue.from);
        expect(cue.to).toBeGreaterThan(cue.from);
        expect((cue.to - cue.from) * FRAME_MS).toBeLessThanOrEqual(30_000);
        next = cue.type === 'seal' ? cue.to : cue.from;
      }
    }),
  );
});
