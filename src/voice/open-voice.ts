import type { Logger } from 'pino';
import { createSlot, type Slot } from '../models/slot.ts';
import type { Synthesizer } from '../models/speech.ts';
import type { Settings } from '../settings/settings.ts';

/** Starts loading the voice that the settings choose. */
export function openVoice(
  settings: Pick<Settings, 'get'>,
  dir: string,
  log: Logger,
  env: NodeJS.ProcessEnv,
): Slot<Synthesizer> {
  return createSlot({
    label: 'the voice',
    dir,
    log,
    choose() {
      const provider = settings.get('TTS_PROVIDER');
      const language = settings.get('LANGUAGE');
      if (provider === 'Piper') return { provider, language, voice: settings.get('PIPER_VOICE') };
      if (provider === 'Kokoro') return { provider, language, voice: settings.get('KOKORO_VOICE') };
      const prefix = provider === 'ElevenLabs' ? 'ELEVENLABS' : 'CAMB';
      return {
        provider,
        voice: settings.get(`${prefix}_VOICE_ID`),
        apiKey: settings.get(`${prefix}_API_KEY`),
        baseUrl: env[`BECKON_${prefix}_URL`],
        language,
      };
    },
    async open(choice, store): Promise<Synthesizer> {
      switch (choice.provider) {
        case 'Piper':
        case 'Kokoro': {
          const { openLocalVoice } = await import('../models/voices/open-local-voice.ts');
          return openLocalVoice({ ...choice, store, log, dir }, choice.language);
        }
        case 'ElevenLabs':
          return (await import('../models/cloud/open-eleven-labs.ts')).openElevenLabs(choice);
        case 'CAMB.ai':
          return (await import('../models/cloud/open-camb.ts')).openCamb(choice);
      }
    },
  });
}
