import { pino } from 'pino';
import { openKokoro } from '../../src/models/kokoro/open-kokoro.ts';
import { openVoiceDetector } from '../../src/models/listening/open-voice-detector.ts';
import { openPiper } from '../../src/models/piper/open-piper.ts';
import { createModelStore } from '../../src/models/store/model-store.ts';
import { openWhisper } from '../../src/models/whisper/open-whisper.ts';
import { KOKORO_VOICES, PIPER_VOICES } from '../../src/settings/voices.ts';
import { type BaselineTurn, baselineTurn } from './baseline.ts';
import type { Clip } from './clips.ts';
import type { PacedModel } from './paced-model.ts';

/** Opens the engines that Beckon uses by default, downloading them if need be, and closes them afterwards. */
export async function runBaseline(
  modelsDir: string,
  voiceName: string,
  model: PacedModel,
  clips: Clip[],
): Promise<BaselineTurn[]> {
  const log = pino({ level: 'warn' }, process.stderr);
  const store = createModelStore({ dir: modelsDir, log });
  const [detector, transcriber, voice] = await Promise.all([
    openVoiceDetector({ store, log }),
    openWhisper({ store, log, size: 'base' }),
    voiceName === 'Kokoro'
      ? openKokoro({ store, log, voice: KOKORO_VOICES[0] })
      : openPiper({ store, log, voice: PIPER_VOICES[0] }),
  ]);
  const engines = { detector, transcriber, voice };
  const turns: BaselineTurn[] = [];
  // The first clip is also played once to warm up.
  for (const clip of [...clips.slice(0, 1), ...clips]) turns.push(await baselineTurn(engines, model, clip));
  await Promise.all(Object.values(engines).map((engine) => engine.close()));
  return turns.slice(1);
}
