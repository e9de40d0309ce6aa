import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { Core } from '../core.ts';
import type { Synthesizer } from '../models/speech.ts';
import { speechRequest, transcription } from '../protocol/dashboard.ts';
import { wavFile } from '../protocol/wav-file.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import type { Speech } from '../voice/open-speech.ts';
import { speak } from '../voice/speaking/speak.ts';
import { readRecording } from './read-recording.ts';
import { voicePreviews } from './voice-previews.ts';

const NO_VOICE = 'Beckon is running without its voice. Start it again without --no-voice.';

/** Stops the work when the caller leaves. An engine's failure, whose message says what to do, becomes a 502. */
async function whileWanted<Result>(
  reply: FastifyReply,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const left = new AbortController();
  reply.raw.once('close', () => left.abort());
  return work(left.signal).catch((error: Error) => {
    throw 'statusCode' in error ? error : new HttpError(502, error.message);
  });
}

async function record(text: string, synthesizer: Synthesizer, language: string, signal: AbortSignal): Promise<Blob> {
  const pieces: Int16Array<ArrayBuffer>[] = [];
  // Nothing is playing yet, so there is always time to make a whole sentence.
  const setup = { synthesizer, language, signal, bufferedMs: (): number => 60_000 };
  for await (const part of speak(Readable.from([text]), setup)) {
    if (part.type === 'unspeakable') throw new HttpError(400, part.reason);
    if (part.type === 'audio') pieces.push(part.pcm.slice());
  }
  if (pieces.length === 0) throw new HttpError(400, 'text: holds no words to speak.');
  return wavFile(pieces, synthesizer.sampleRate);
}

/** Speaking and hearing outside a conversation: voice previews and the microphone test. */
export function speechRoutes(core: Core, speech: Speech | undefined, modelsDir: string): void {
  const app = core.listeners.owner;
  const withVoice = speech && voicePreviews(core, speech, modelsDir);

  app.post('/api/speech', { schema: { body: speechRequest } }, async ({ body }, reply) => {
    if (!withVoice) throw new HttpError(409, NO_VOICE);
    const language = core.settings.get('LANGUAGE');
    const file = await whileWanted(reply, (signal) =>
      withVoice(body, (voice) => record(body.text, voice, language, signal), signal),
    );
    return reply.type(file.type).send(Buffer.from(await file.arrayBuffer()));
  });

  app.register(async (scope: Listener) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
    scope.post('/api/transcribe', { schema: { response: { 200: transcription } } }, async ({ body }, reply) => {
      const audio = readRecording((body as Buffer | undefined) ?? Buffer.alloc(0));
      if (!speech) throw new HttpError(409, NO_VOICE);
      return audio.length > 0 ? whileWanted(reply, (signal) => speech.transcribe(audio, signal)) : { text: '' };
    });
  });
}
