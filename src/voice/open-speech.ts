import type { Logger } from 'pino';
import type { Slot } from '../models/slot.ts';
import type { Synthesizer } from '../models/speech.ts';
import type { Settings } from '../settings/settings.ts';
import { openRecognition, type Recognition } from './open-recognition.ts';
import { openVoice } from './open-voice.ts';

export interface Speech extends Recognition {
  voice: Slot<Synthesizer>;
}

/** Both sides of a spoken conversation. Its `slots` are those of both. */
export function openSpeech(settings: Settings, dir: string, log: Logger, env: NodeJS.ProcessEnv = process.env): Speech {
  const voice = openVoice(settings, dir, log, env);
  const recognition = openRecognition(settings, dir, log, env);
  return { ...recognition, voice, slots: [...recognition.slots, voice] };
}
