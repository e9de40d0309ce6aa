import { join } from 'node:path';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { modelsDir } from '../../../test/support/folders.ts';
import { PIPER_VOICES } from '../../settings/voices.ts';
import { loadOnnxRuntime, sessionOptions } from '../onnx-runtime.ts';
import { createModelStore } from '../store/model-store.ts';
import { decodeInWindows } from './decode-in-windows.ts';
import { preparePiper } from './prepare-piper.ts';

test('windows give the same samples as decoding all at once', { timeout: 900_000 }, async () => {
  const log = pino({ level: 'silent' });
  const store = createModelStore({ dir: modelsDir, log });
  const ort = loadOnnxRuntime(await store.engine('onnxruntime'));
  const folder = await preparePiper({ store, log, voice: PIPER_VOICES[0] });
  const decoder = await ort.InferenceSession.create(join(folder, 'decoder.onnx'), sessionOptions(1));
  const decode = async (window) => {
    const tensor = new ort.Tensor('float32', window, [1, 192, window.length / 192]);
    return (await decoder.run({ [decoder.inputNames[0]]: tensor })).output.data;
  };
  const frames = Float32Array.from({ length: 192 * 170 }, (_, i) => 2 * Math.sin(i * i));
  const whole = await decode(frames);
  const windows = await Array.fromAsync(decodeInWindows(frames, 192, decode));
  const joined = windows.flatMap((samples) => [...samples]);
  expect(windows.length).toBeGreaterThan(2);
  expect(joined).toHaveLength(whole.length);
  expect(joined.reduce((most, value, i) => Math.max(most, Math.abs(value - whole[i])), 0)).toBeLessThan(1 / 32_768);
});
