import { z } from 'zod';
import { canSpeak } from '../phonemes/can-speak.ts';
import { finishAudio } from '../phonemes/finish-audio.ts';
import type { Synthesizer } from '../speech.ts';
import { type Account, createCloudService } from './cloud-service.ts';
import { ServiceError } from './service-error.ts';
import { wholeSamples } from './whole-samples.ts';

export interface CloudVoice extends Account {
  /** Empty for the default. */
  voice: string;
  /** The `LANGUAGE` setting. */
  language: string;
}

/** The highest rate that every plan may use. */
const SAMPLE_RATE = 24_000;

const voiceList = z.object({ voices: z.array(z.object({ voice_id: z.string(), category: z.string().nullish() })) });

export function openElevenLabs({ voice, language, ...account }: CloudVoice): Synthesizer {
  const service = createCloudService({
    ...account,
    label: 'ElevenLabs',
    baseUrl: account.baseUrl || 'https://api.elevenlabs.io',
    headers: { 'xi-api-key': account.apiKey },
  });
  let voiceId = voice;

  /** ElevenLabs retires its stock voices, so no fixed id is a safe default. */
  async function firstVoice(signal: AbortSignal): Promise<string> {
    const { voices } = await service.json('/v2/voices', voiceList, signal);
    const first = voices.find(({ category }) => category === 'premade') ?? voices[0];
    if (!first) throw new ServiceError('generic', 'Your ElevenLabs account has no voice, so add one there.');
    return first.voice_id;
  }

  return {
    sampleRate: SAMPLE_RATE,
    streams: true,
    canSpeak: () => true,
    async *speak(text, signal) {
      voiceId ||= await firstVoice(signal);
      // A short phrase gives the model too little to tell its language by; but another script is not English.
      const known = language !== 'auto' && (language !== 'en' || canSpeak(text));
      const path = `/v1/text-to-speech/${encodeURIComponent(voiceId)}/stream?output_format=pcm_${SAMPLE_RATE}`;
      const body = { text, model_id: 'eleven_flash_v2_5', language_code: known ? language : undefined };
      yield* finishAudio(wholeSamples(service.bytes(path, signal, body)), SAMPLE_RATE, 1);
    },
    close: service.close,
  };
}
