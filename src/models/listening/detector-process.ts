import { fileURLToPath } from 'node:url';
import { serveInference } from '../inference/serve-inference.ts';
import { loadOnnxRuntime, sessionOptions } from '../onnx-runtime.ts';
import { type DetectorMethods, TURN_SAMPLES, VAD_ROW_SAMPLES, VAD_STATE_SIZE } from './detector-methods.ts';
import { turnFeatures } from './turn-features.ts';

const asset = (path: string): string => fileURLToPath(new URL(`../../../assets/${path}`, import.meta.url));

serveInference(async ({ runtime }: { runtime: string }): Promise<DetectorMethods> => {
  const { InferenceSession, Tensor } = await loadOnnxRuntime(runtime);
  const silero = await InferenceSession.create(asset('silero-vad/silero_vad_16k_sequence.onnx'), sessionOptions(1));
  // These run only at a pause, and are over before Whisper is, so they keep no working memory.
  // Smart Turn's 8-bit weights would overflow the quick arithmetic of x86 processors without VNNI.
  const frugal = { ...sessionOptions(1, { x64quantprecision: '1' }), enableCpuMemArena: false };
  const features = await InferenceSession.create(turnFeatures(), frugal);
  const smartTurn = await InferenceSession.create(asset('smart-turn/smart-turn-v3.2-cpu.onnx'), frugal);

  const methods: DetectorMethods = {
    async speech({ rows, hidden, cell }) {
      const { speech_probs, hn, cn } = await silero.run({
        input: new Tensor(rows, [rows.length / VAD_ROW_SAMPLES, VAD_ROW_SAMPLES]),
        h: new Tensor(hidden, [1, 1, VAD_STATE_SIZE]),
        c: new Tensor(cell, [1, 1, VAD_STATE_SIZE]),
      });
      return {
        probabilities: speech_probs?.data as Float32Array,
        hidden: hn?.data as Float32Array,
        cell: cn?.data as Float32Array,
      };
    },

    async turnEnded(audio, signal) {
      const window = new Float32Array(TURN_SAMPLES);
      window.set(audio, TURN_SAMPLES - audio.length);
      const input = await features.run({ audio: new Tensor(window, [1, 1, TURN_SAMPLES]) });
      signal.throwIfAborted();
      // Despite its name, this output has been through a sigmoid.
      const { logits } = await smartTurn.run(input);
      return logits?.data[0] as number;
    },
  };
  await methods.turnEnded(new Float32Array(0), new AbortController().signal);
  return methods;
});
