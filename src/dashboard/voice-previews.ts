import type { Core } from '../core.ts';
import type { Slot } from '../models/slot.ts';
import type { Synthesizer } from '../models/speech.ts';
import type { SpeechRequest } from '../protocol/dashboard.ts';
import { cleanValue } from '../settings/clean-value.ts';
import { PREFERENCES, type SettingKey, type Values } from '../settings/keys.ts';
import type { Speech } from '../voice/open-speech.ts';
import { openVoice } from '../voice/open-voice.ts';

export type WithVoice = <Result>(
  choice: Omit<SpeechRequest, 'text'>,
  work: (voice: Synthesizer) => Promise<Result>,
  signal: AbortSignal,
) => Promise<Result>;

const VOICE_KEYS = {
  Piper: 'PIPER_VOICE',
  Kokoro: 'KOKORO_VOICE',
  ElevenLabs: 'ELEVENLABS_VOICE_ID',
  'CAMB.ai': 'CAMB_VOICE_ID',
} as const;
const KEEP_OPEN_MS = 60_000;

/**
 * Lends any voice without changing the settings. One other voice is open at a time, and only for a minute after
 * its last use, since each holds a model in memory.
 */
export function voicePreviews({ settings, log, env, onStop }: Core, speech: Speech, modelsDir: string): WithVoice {
  let overrides: Partial<Record<SettingKey, string>> = {};
  let slot: Slot<Synthesizer> | undefined;
  let idle: NodeJS.Timeout | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  function open(): Slot<Synthesizer> {
    const get = <Key extends SettingKey>(key: Key): Values[Key] => (overrides[key] ?? settings.get(key)) as Values[Key];
    return openVoice({ get }, modelsDir, log, env);
  }

  async function close(): Promise<void> {
    const closing = slot;
    slot = undefined;
    await closing?.close();
  }
  onStop(close);

  return async (choice, work, signal) => {
    const provider = (cleanValue('TTS_PROVIDER', choice.provider ?? '', PREFERENCES.TTS_PROVIDER, 'provider') ||
      settings.get('TTS_PROVIDER')) as Values['TTS_PROVIDER'];
    const key = VOICE_KEYS[provider];
    const voice = cleanValue(key, choice.voice ?? '', settings.view().choices[key], 'voice') || settings.get(key);
    if (provider === settings.get('TTS_PROVIDER') && voice === settings.get(key)) return speech.voice.use(work, signal);

    // In turn, since a caller who waits at a slot gets whichever voice was chosen last.
    const result = queue.then(() => {
      signal.throwIfAborted();
      clearTimeout(idle);
      overrides = { TTS_PROVIDER: provider, [key]: voice };
      slot?.refresh();
      slot ??= open();
      return slot.use(work, signal).finally(() => {
        idle = setTimeout(close, KEEP_OPEN_MS).unref();
      });
    });
    queue = result.catch(() => {});
    return result;
  };
}
