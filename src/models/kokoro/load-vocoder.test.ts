import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import FFT from 'fft.js';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { modelsDir } from '../../../test/support/folders.ts';
import { KOKORO_VOICES } from '../../settings/voices.ts';
import { cutModel } from '../onnx/cut-model.ts';
import { decodeModel, encodeModel } from '../onnx/model-proto.ts';
import { loadOnnxRuntime, readyOptions } from '../onnx-runtime.ts';
import { createModelStore } from '../store/model-store.ts';
import { FILES, FRAME_SAMPLES, FRAME_SIZE } from './converted-voice.ts';
import { loadInputs } from './load-inputs.ts';
import { loadVocoder } from './load-vocoder.ts';
import { ORIGINAL, prepareKokoro } from './prepare-kokoro.ts';

/** The level in decibels of 32 bands of 375 Hz, every 21 ms. */
function levels(sound) {
  const fft = new FFT(512);
  return Array.from({ length: sound.length / 512 }, (_, step) => {
    const bins = fft.createComplexArray();
    const part = sound.subarray(step * 512, (step + 1) * 512);
    fft.realTransform(
      bins,
      part.map((value, i) => value * Math.sin((Math.PI * i) / 512) ** 2),
    );
    const power = (band) => bins.slice(band * 16, band * 16 + 16).reduce((sum, value) => sum + value ** 2, 1e-4);
    return Array.from({ length: 32 }, (_, band) => 10 * Math.log10(power(band)));
  }).flat();
}

test('sounds like the original model, and its stretches join without a seam', { timeout: 900_000 }, async () => {
  const log = pino({ level: 'silent' });
  const store = createModelStore({ dir: modelsDir, log });
  const voice = await prepareKokoro({ store, log, voice: KOKORO_VOICES[0] });
  const ort = loadOnnxRuntime(voice.runtime);
  const { phonemize, feedsFor } = await loadInputs(ort, voice);
  const feeds = feedsFor(phonemize('If I understand you correctly,')[0]);

  // The original's own rhythm, since a sound that is one frame longer would shift all that follows.
  const model = decodeModel(await readFile(await store.file(ORIGINAL, 'the voice')));
  const { outputNames } = await ort.InferenceSession.create(join(voice.folder, FILES.prosody), readyOptions(1));
  const original = await ort.InferenceSession.create(
    encodeModel(cutModel(model, [], [...outputNames, 'waveform'])),
    readyOptions(1),
  );
  const results = await original.run(feeds);
  const [frames, tone] = outputNames.map((name) => results[name].data);

  const vocode = await loadVocoder(ort, voice.folder, readyOptions(1));
  const whole = await vocode({ frames, tone }, 0, frames.length / FRAME_SIZE);
  const [expected, made] = [results.waveform.data, whole].map(levels);
  const differences = expected.flatMap((level, i) => (level > -30 ? [Math.abs(level - made[i])] : []));
  expect(differences.length).toBeGreaterThan(1000);
  expect(differences.reduce((sum, value) => sum + value) / differences.length).toBeLessThan(3.5);

  const stretch = await vocode({ frames, tone }, 30, 36);
  const seam = stretch.map((value, i) => Math.abs(value - whole[30 * FRAME_SAMPLES + i]));
  expect(Math.max(...stretch)).toBeGreaterThan(0.05);
  expect(Math.max(...seam)).toBeLessThan(0.02);
});
