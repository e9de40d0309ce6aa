import { setTimeout } from 'node:timers/promises';
import { FormData } from 'undici';
import { z } from 'zod';
import { MICROPHONE_RATE } from '../../protocol/frames.ts';
import { wavFile } from '../../protocol/wav-file.ts';
import type { Transcriber } from '../speech.ts';
import { type Account, createCloudService } from './cloud-service.ts';

/** Most pauses end sooner than this, and Groq bills every upload as ten seconds at least. */
const SETTLE_MS = 150;

const segment = z.object({
  text: z.string(),
  avg_logprob: z.number(),
  no_speech_prob: z.number(),
  compression_ratio: z.number(),
});
const transcription = z.object({ segments: z.array(segment) });

/** Whisper's own limits for silence, for a guess and for a loop. */
const isSpeech = ({ text, no_speech_prob, avg_logprob, compression_ratio }: z.infer<typeof segment>): boolean =>
  no_speech_prob <= 0.6 && avg_logprob >= -1 && compression_ratio <= 2.4 && /[\p{L}\p{N}]/u.test(text);

export function openGroqWhisper(account: Account): Transcriber {
  const service = createCloudService({
    ...account,
    label: 'Groq',
    baseUrl: account.baseUrl || 'https://api.groq.com/openai/v1',
    headers: { authorization: `Bearer ${account.apiKey}` },
  });

  return {
    async transcribe(audio, language, signal) {
      await setTimeout(SETTLE_MS, undefined, { signal });
      const form = new FormData();
      form.set('model', 'whisper-large-v3-turbo');
      form.set('response_format', 'verbose_json');
      form.set('temperature', '0');
      if (language !== 'auto') form.set('language', language);
      const pcm = new Int16Array(audio.map((sample) => Math.max(-32_768, Math.min(32_767, sample * 32_768))));
      form.set('file', wavFile([pcm], MICROPHONE_RATE), 'speech.wav');
      const { segments } = await service.json('/audio/transcriptions', transcription, signal, form);
      const spoken = segments.filter(isSpeech);
      if (!spoken.length) return { text: '', confidence: 0 };
      const logprob = spoken.reduce((sum, { avg_logprob }) => sum + avg_logprob, 0) / spoken.length;
      const text = spoken.map((part) => part.text).join('');
      return { text: text.trim(), confidence: Math.min(1, Math.exp(logprob)) };
    },
    close: service.close,
  };
}
