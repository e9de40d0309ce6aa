import type { Synthesizer, Transcriber, VoiceDetector } from '../../src/models/speech.ts';
import { MAX_SAMPLES } from '../../src/models/whisper/window.ts';
import type { Clip } from './clips.ts';
import { FRAME_MS, LEAD_MS, microphone } from './microphone.ts';
import type { PacedModel } from './paced-model.ts';
import { createPlayback } from './playback.ts';

const SILENT_FRAMES = 384 / FRAME_MS;
const FRAMES_BEFORE_SPEECH = 10;

export interface BaselineEngines {
  detector: VoiceDetector;
  transcriber: Transcriber;
  voice: Synthesizer;
}

export interface BaselineTurn {
  said: string;
  heard: string;
  /** From the end of speech to the first sound. Only sentences are timed. */
  audibleMs?: number;
}

/**
 * The same engines, one after another: 384 ms of silence, the transcript, the whole reply, its first sentence.
 * The silence is counted in audio time and the rest by the clock. It pays for no socket and is never cut off by a pause.
 */
export async function baselineTurn(engines: BaselineEngines, model: PacedModel, clip: Clip): Promise<BaselineTurn> {
  const { signal } = new AbortController();
  const { audio, waitedMs } = await listen(engines.detector, clip);
  if (audio.length === 0) return { said: clip.text, heard: '' };
  const speechEndAt = performance.now() - waitedMs;
  const thirtySeconds = new Float32Array(MAX_SAMPLES);
  thirtySeconds.set(audio);
  const { text: heard } = await engines.transcriber.transcribe(thirtySeconds, 'en', signal);
  // The other groups count only towards the word error rate.
  if (!heard || clip.group !== 'sentences') return { said: clip.text, heard };

  model.script(clip.reply);
  const body = JSON.stringify({ model: 'scripted', stream: true, messages: [{ role: 'user', content: heard }] });
  const headers = { 'content-type': 'application/json' };
  await (await fetch(`${model.url}/chat/completions`, { method: 'POST', headers, body })).arrayBuffer();
  const [firstSentence = ''] = clip.reply.split(/(?<=[.?!]) /);
  const chunks: Int16Array[] = [];
  for await (const chunk of engines.voice.speak(firstSentence, signal)) chunks.push(chunk);

  const audioStart = performance.now() - speechEndAt;
  const playback = createPlayback(engines.voice.sampleRate);
  for (const chunk of chunks) playback.add(chunk, audioStart);
  if (playback.audibleAt === undefined) throw new Error(`No reply was heard to ${clip.file}.`);
  return { said: clip.text, heard, audibleMs: playback.audibleAt };
}

async function listen(detector: VoiceDetector, clip: Clip): Promise<{ audio: Float32Array; waitedMs: number }> {
  const detect = detector.follow();
  const source = microphone(clip.audio);
  const frames: Float32Array[] = [];
  const speech: boolean[] = [];
  let waitedMs: number;
  do {
    const frame = source.next().value;
    const [probability = 0] = await detect(frame);
    frames.push(frame);
    speech.push(probability >= 0.5);
    waitedMs = frames.length * FRAME_MS - LEAD_MS - clip.speechEndMs;
  } while (waitedMs < 0 || speech.slice(-SILENT_FRAMES).includes(true));
  const kept = speech.includes(true) ? frames.slice(Math.max(0, speech.indexOf(true) - FRAMES_BEFORE_SPEECH)) : [];
  return { audio: Float32Array.from(kept.flatMap((frame) => [...frame])), waitedMs };
}
