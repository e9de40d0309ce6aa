import { canSpeak } from '../phonemes/can-speak.ts';
import { finishAudio } from '../phonemes/finish-audio.ts';
import type { Synthesizer } from '../speech.ts';
import { createCloudService } from './cloud-service.ts';
import type { CloudVoice } from './open-eleven-labs.ts';
import { ServiceError } from './service-error.ts';
import { wholeSamples } from './whole-samples.ts';

/** That of `mars-flash`. */
const SAMPLE_RATE = 22_050;
const DEFAULT_VOICE = '147320';
const MIN_TEXT_LENGTH = 3;
/** One for each language that CAMB.ai speaks. It cannot tell the language by itself. */
const LOCALES = `ar-sa as-in bn-in cs-cz de-de el-gr en-us es-es fi-fi fr-fr hi-in id-id it-it ja-jp kn-in ko-kr ml-in
  mr-in nl-nl pa-in pl-pl pt-br ro-ro ru-ru ta-in te-in th-th tr-tr uk-ua vi-vn zh-cn`.split(/\s+/);

export function openCamb({ voice, language, ...account }: CloudVoice): Synthesizer {
  const service = createCloudService({
    silenceMs: 20_000,
    ...account,
    label: 'CAMB.ai',
    baseUrl: account.baseUrl || 'https://client.camb.ai/apis',
    headers: { 'x-api-key': account.apiKey },
  });
  const locale = LOCALES.find((one) => one.startsWith(language === 'auto' ? 'en-' : `${language}-`));

  return {
    sampleRate: SAMPLE_RATE,
    streams: true,
    canSpeak: (text) => locale !== 'en-us' || canSpeak(text),
    async *speak(text, signal) {
      if (!locale) throw new ServiceError('generic', `CAMB.ai does not speak "${language}", so choose another voice.`);
      if (!/^\d*$/.test(voice)) throw new ServiceError('generic', 'CAMB_VOICE_ID in Settings must be a number.');
      const bytes = service.bytes('/tts-stream', signal, {
        text: text + '.'.repeat(Math.max(0, MIN_TEXT_LENGTH - [...text].length)),
        language: locale,
        voice_id: Number(voice || DEFAULT_VOICE),
        speech_model: 'mars-flash',
        output_configuration: { format: 'pcm_s16le' },
      });
      yield* finishAudio(wholeSamples(bytes), SAMPLE_RATE, 1);
    },
    close: service.close,
  };
}
