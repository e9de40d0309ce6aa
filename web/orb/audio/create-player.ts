import { createResampler, type Resampler } from '../../../src/protocol/create-resampler.ts';
import { loudness } from './loudness.ts';

const DUCKED_VOLUME = 0.25;
/** Quick enough to pass for instant, and slow enough not to click. */
const FADE_MS = 12;

export interface Player {
  /** Starts a reply whose chunks have this sample rate. */
  begin(rate: number): void;
  /** Queues base64 PCM16 right behind what is playing. It is dropped while the browser withholds sound. */
  play(data: string): void;
  /** Calls back, in order, once everything queued so far has been played: at once, if nothing is. */
  cue(callback: () => void): void;
  /** Calls the waiting cues now. */
  flush(): void;
  duck(on: boolean): void;
  /** Falls silent and forgets the waiting cues. */
  stop(): void;
  isPlaying(): boolean;
  level(): number;
}

function decode(data: string): Float32Array {
  const bytes = atob(data);
  const samples = new Float32Array(bytes.length >> 1);
  for (let index = 0; index < samples.length; index++) {
    samples[index] = ((bytes.charCodeAt(2 * index) << 16) | (bytes.charCodeAt(2 * index + 1) << 24)) / 2 ** 31;
  }
  return samples;
}

export function createPlayer(context: AudioContext): Player {
  const analyser = new AnalyserNode(context, { fftSize: 1024 });
  analyser.connect(context.destination);
  const recent = new Float32Array(analyser.fftSize);
  const sources = new Set<AudioBufferSourceNode>();
  let volume = createVolume();
  // A browser resamples each buffer by itself, which clicks at the joins; one resampler runs across them all.
  let stream: { rate: number; resample: Resampler } | undefined;
  /** Where the queue ends, in the context's samples. */
  let end = 0;
  let cues: { at: number; callback(): void }[] = [];
  let timer: number | undefined;

  function createVolume(): GainNode {
    const node = new GainNode(context);
    node.connect(analyser);
    return node;
  }

  const now = (): number => Math.round(context.currentTime * context.sampleRate);

  function runCues(until: number): void {
    clearTimeout(timer);
    while (cues[0] && (cues[0].at <= until || context.state !== 'running')) cues.shift()?.callback();
    if (cues[0]) timer = setTimeout(() => runCues(now()), ((cues[0].at - until) / context.sampleRate) * 1000);
  }

  return {
    begin(rate: number): void {
      if (rate > 0 && stream?.rate !== rate) stream = { rate, resample: createResampler(rate, context.sampleRate) };
    },

    play(data: string): void {
      const samples = context.state === 'running' ? stream?.resample(decode(data)) : undefined;
      if (!samples?.length) return;
      const buffer = context.createBuffer(1, samples.length, context.sampleRate);
      buffer.copyToChannel(samples, 0);
      const source = new AudioBufferSourceNode(context, { buffer });
      source.connect(volume);
      source.onended = (): void => void sources.delete(source);
      sources.add(source);
      // One device buffer ahead is the earliest moment that cannot have been rendered already.
      if (end <= now()) end = now() + Math.ceil(context.baseLatency * context.sampleRate);
      source.start(end / context.sampleRate);
      end += samples.length;
    },

    cue(callback: () => void): void {
      cues.push({ at: end, callback });
      runCues(now());
    },

    flush: (): void => runCues(Number.POSITIVE_INFINITY),

    duck(on: boolean): void {
      volume.gain.setTargetAtTime(on ? DUCKED_VOLUME : 1, context.currentTime, (2 * FADE_MS) / 1000);
    },

    stop(): void {
      cues = [];
      end = 0;
      if (sources.size === 0) return;
      const fading = volume;
      fading.gain.setTargetAtTime(0, context.currentTime, FADE_MS / 4 / 1000);
      for (const source of sources) {
        source.onended = (): void => fading.disconnect();
        source.stop(context.currentTime + FADE_MS / 1000);
      }
      sources.clear();
      volume = createVolume();
      // Empties the filter, which still holds the last millisecond.
      stream?.resample(new Float32Array(256));
    },

    isPlaying: (): boolean => sources.size > 0,

    level(): number {
      if (sources.size === 0) return 0;
      analyser.getFloatTimeDomainData(recent);
      return loudness(recent, 1);
    },
  };
}
