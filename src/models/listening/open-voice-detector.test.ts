import { join } from 'node:path';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadClips } from '../../../bench/voice/clips.ts';
import { dataDir, modelsDir } from '../../../test/support/folders.ts';
import { joined, openSpeaker, silence } from '../../../test/support/microphone.ts';
import { loadOnnxRuntime } from '../onnx-runtime.ts';
import { createModelStore } from '../store/model-store.ts';
import { openVoiceDetector } from './open-voice-detector.ts';
import { turnFeatures } from './turn-features.ts';

const log = pino({ enabled: false });
const store = createModelStore({ dir: modelsDir, log });
const { signal } = new AbortController();
let detector;
let question;

beforeAll(async () => {
  detector = await openVoiceDetector({ store, log });
  const speaker = await openSpeaker();
  question = await speaker.say('What is the weather like today?').finally(speaker.close);
});
afterAll(() => detector?.close());

test('finds the same speech frame by frame as in one call, even when the caller does not wait', async () => {
  const audio = joined(silence(1024), question, silence(3000)).subarray(0, 125 * 512);
  const follow = detector.follow();
  const calls = Array.from({ length: 125 }, (_, i) => follow(audio.subarray(i * 512, (i + 1) * 512)));
  const streamed = (await Promise.all(calls)).map(([probability]) => probability > 0.5);
  expect(streamed).toEqual(Array.from(await detector.follow()(audio), (probability) => probability > 0.5));
  expect(streamed.indexOf(true)).toBeGreaterThanOrEqual(32);
  expect(streamed.indexOf(true)).toBeLessThan(38);
  expect(streamed.filter(Boolean).length).toBeGreaterThan(20);
  expect(streamed.at(-1)).toBe(false);
});

test('takes no frames, but not part of one', async () => {
  expect(await detector.follow()(new Float32Array(0))).toHaveLength(0);
  await expect(detector.follow()(new Float32Array(500))).rejects.toThrow('whole frames');
});

test('judges the end of a turn by its last 8 s', async () => {
  const alone = await detector.turnEnded(question, signal);
  expect(await detector.turnEnded(joined(question, silence(9000), question), signal)).toBe(alone);
});

test.skipIf(!dataDir)('tells finished sentences from ones that are cut short', async () => {
  const clips = loadClips(join(dataDir, 'speech'), 12).filter(({ group }) => group === 'sentences');
  async function meanAt(share) {
    const cuts = clips.map(({ audio, speechEndMs }) => audio.subarray(0, (speechEndMs * share + 90) * 16));
    const verdicts = await Promise.all(cuts.map((audio) => detector.turnEnded(audio, signal)));
    return verdicts.reduce((sum, verdict) => sum + verdict) / verdicts.length;
  }
  expect(await meanAt(1)).toBeGreaterThan((await meanAt(0.6)) + 0.25);
});

test('features of a rising tone match those that Pipecat computes', async () => {
  const { InferenceSession, Tensor } = loadOnnxRuntime(await store.engine('onnxruntime'));
  const session = await InferenceSession.create(turnFeatures());
  const times = Array.from({ length: 128_000 }, (_, i) => i / 16_000);
  const tone = Float32Array.from(times, (t) => 0.3 * Math.sin(2 * Math.PI * (100 * t + 450 * t * t)));
  const { data, dims } = (await session.run({ audio: new Tensor(tone, [1, 1, tone.length]) })).input_features;
  expect(dims).toEqual([1, 80, 800]);
  const expected = [
    [0, 0, 1.61305],
    [26, 100, 1.66496],
    [60, 400, 1.56262],
    [78, 799, 1.44638],
    [0, 400, -0.17761],
  ];
  for (const [band, frame, value] of expected) expect(data[band * 800 + frame]).toBeCloseTo(value, 4);
});
