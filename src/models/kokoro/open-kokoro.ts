import { availableParallelism } from 'node:os';
import { startVoice, type VoiceSetup } from '../phonemes/start-voice.ts';
import type { Synthesizer } from '../speech.ts';
import { SAMPLE_RATE } from './converted-voice.ts';
import type { KokoroOptions } from './kokoro-process.ts';
import { prepareKokoro } from './prepare-kokoro.ts';

/** A Kokoro voice in its own child process. */
export async function openKokoro({ store, log, voice, sampleRate = SAMPLE_RATE }: VoiceSetup): Promise<Synthesizer> {
  const files = await prepareKokoro({ store, log, voice });
  const options = { ...files, sampleRate, threads: Math.min(4, availableParallelism()) };
  const entry = new URL('./kokoro-process', import.meta.url);
  return startVoice<KokoroOptions>({ name: 'Kokoro', entry, options, log });
}
