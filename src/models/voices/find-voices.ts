import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { OTHER_VOICES } from '../../settings/voices.ts';
import { openKokoro } from '../kokoro/open-kokoro.ts';
import { hasKokoro } from '../kokoro/prepare-kokoro.ts';
import type { VoiceSetup } from '../phonemes/start-voice.ts';
import { openPiper } from '../piper/open-piper.ts';
import { hasPiper } from '../piper/prepare-piper.ts';
import type { Synthesizer } from '../speech.ts';

export interface LocalVoiceSetup extends VoiceSetup {
  /** With `voice`, the English voice that the settings choose. */
  provider: 'Piper' | 'Kokoro';
  /** The models folder. */
  dir: string;
}

export interface Candidate {
  /** False for one that is fetched only when `LANGUAGE` asks for it. */
  atHand: boolean;
  open(sampleRate?: number): Promise<Synthesizer>;
}

/** Where users put Piper voices of their own. */
export const ownVoicesIn = (dir: string): string => resolve(dir, 'voices');

function ownVoices(folder: string, language: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  const speaks = (name: string): boolean => name.endsWith('.onnx') && name.split(/[_-]/)[0] === language;
  return names.filter((name) => speaks(name) && names.includes(`${name}.json`)).map((name) => join(folder, name));
}

/** The voices that could speak a language, best first. */
export function findVoices(
  { store, log, dir, provider, voice: chosen }: LocalVoiceSetup,
  language: string,
): Candidate[] {
  const candidate = (engine: typeof openPiper, voice: string, atHand = true): Candidate => ({
    atHand,
    open: (sampleRate) => engine({ store, log, voice, sampleRate }),
  });
  const prefersKokoro = provider === 'Kokoro';
  if (language === 'en') return [candidate(prefersKokoro ? openKokoro : openPiper, chosen)];
  const { piper, kokoro } = OTHER_VOICES[language] ?? {};
  const alike = kokoro?.[prefersKokoro && chosen.charAt(1) === 'm' ? 'm' : 'f'];
  const listed = [
    ...(piper ? [candidate(openPiper, piper, hasPiper(store, piper))] : []),
    ...(alike && (prefersKokoro || hasKokoro(store, alike)) ? [candidate(openKokoro, alike)] : []),
  ];
  const own = ownVoices(ownVoicesIn(dir), language).map((path) => candidate(openPiper, path));
  return [...own, ...(prefersKokoro ? listed.reverse() : listed)];
}
