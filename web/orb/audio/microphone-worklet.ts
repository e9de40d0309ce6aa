import { createResampler, type Resampler } from '../../../src/protocol/create-resampler.ts';

const FRAME_SAMPLES = 256;

/** Posts the microphone as PCM16 frames at `processorOptions.rate`. Any message ends it. */
class MicrophoneProcessor extends AudioWorkletProcessor {
  readonly #resample: Resampler;
  #frame = new Int16Array(FRAME_SAMPLES);
  #filled = 0;
  #alive = true;

  constructor(options: AudioWorkletNodeOptions) {
    super();
    this.#resample = createResampler(sampleRate, options.processorOptions.rate);
    this.port.onmessage = (): void => {
      this.#alive = false;
    };
  }

  process(inputs: Float32Array[][]): boolean {
    const input = inputs[0]?.[0];
    if (!input) return this.#alive;
    for (const sample of this.#resample(input)) {
      this.#frame[this.#filled++] = Math.round(Math.max(-1, Math.min(1, sample)) * 32_767);
      if (this.#filled < FRAME_SAMPLES) continue;
      this.port.postMessage(this.#frame, [this.#frame.buffer]);
      this.#frame = new Int16Array(FRAME_SAMPLES);
      this.#filled = 0;
    }
    return this.#alive;
  }
}

registerProcessor('microphone', MicrophoneProcessor);
