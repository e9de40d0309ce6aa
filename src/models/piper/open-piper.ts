import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { startVoice, type VoiceSetup } from '../phonemes/start-voice.ts';
import type { Synthesizer } from '../speech.ts';
import type { PiperOptions } from './piper-process.ts';
import { preparePiper } from './prepare-piper.ts';

/** A Piper voice in its own child process, downloaded first if need be. */
export async function openPiper({ store, log, voice, sampleRate }: VoiceSetup): Promise<Synthesizer> {
  const [folder, runtime, espeak] = await Promise.all([
    preparePiper({ store, log, voice }),
    store.engine('onnxruntime'),
    store.engine('espeak'),
  ]);
  const config: PiperOptions['config'] = JSON.parse(await readFile(join(folder, 'config.json'), 'utf8'));
  const threads = Math.min(2, availableParallelism());
  const options = { runtime, espeak, folder, config, threads, sampleRate: sampleRate ?? config.audio.sample_rate };
  const entry = new URL('./piper-process', import.meta.url);
  return startVoice<PiperOptions>({ name: 'Piper', entry, options, log });
}
