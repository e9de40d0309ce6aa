import { pino } from 'pino';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createModelStore } from '../src/models/store/model-store.ts';
import { followSpeech } from '../src/models/vosk/follow-speech.ts';
import { loadVosk } from '../src/models/vosk/load-vosk.ts';
import { openVosk } from '../src/models/vosk/open-vosk.ts';
import { tone, writeToneModel } from './connected/tone-model.ts';
import { connect } from './support/connect.ts';
import { modelsDir, scratchFolder } from './support/folders.ts';
import { joined, openMicrophone, openSpeaker, silence } from './support/microphone.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';

const log = pino({ enabled: false });
const store = createModelStore({ dir: modelsDir, log });
const { signal } = new AbortController();
const [low, high] = [300, 5000].map((hertz) => joined(tone(hertz, 600), silence(300)));
const hasBuild = process.arch === 'x64' || process.platform === 'darwin';

describe.skipIf(!hasBuild)('the real libvosk', { timeout: 120_000 }, () => {
  test('transcribes in a child process, and keeps utterances apart', async () => {
    const vosk = await openVosk({ store, log, folder: writeToneModel(scratchFolder()) });
    onTestFinished(vosk.close);
    const heard = await vosk.transcribe(joined(low, high, silence(3000), low), 'en', signal);
    expect(heard).toEqual({ text: 'low high low', confidence: expect.closeTo(1, 1) });
    expect((await vosk.transcribe(high, 'en', signal)).text).toBe('high');
    expect(await vosk.transcribe(silence(1000), 'en', signal)).toEqual({ text: '', confidence: 0 });
  });

  test('decodes a growing utterance once, and never hears a cut word twice', async () => {
    const newRecognizer = loadVosk(await store.engine('vosk'), writeToneModel(scratchFolder()));
    let decoded = 0;
    const transcribe = followSpeech(() => {
      const recognizer = newRecognizer();
      function accept(audio) {
        decoded += audio.length;
        return recognizer.accept(audio);
      }
      return { ...recognizer, accept };
    });
    const audio = joined(low, high, low, high);
    const upTo = (ms, partial) => transcribe(audio.subarray(0, ms * 16), partial).text;

    const texts = [upTo(500, true), upTo(1400, true), upTo(1800, false), upTo(2300, true), upTo(3600, false)];
    expect(texts).toEqual(['low', 'low high', 'low high', 'low high low', 'low high low high']);
    expect(decoded).toBe(audio.length);
    expect([upTo(300, false), upTo(1200, false), upTo(1800, false)]).toEqual(['low', 'low high', 'low high']);
  });

  test('shows a plain client its words as it speaks', async () => {
    const model = await scriptedModel();
    const speaker = await openSpeaker();
    onTestFinished(speaker.close);
    const vosk = { BECKON_STT_PROVIDER: 'vosk', BECKON_VOSK_MODEL: writeToneModel(scratchFolder()) };
    const client = await connect(await beckonForTest({ voice: true, env: { ...usingModel(model), ...vosk } }));
    await openMicrophone(client).play(await speaker.say('She sells sea shells along the shore all summer long.'));
    expect((await client.next('partial_transcript', 'thinking_start')).text).toMatch(/^(low|high)/);
    await client.next('audio_start');
    expect(model.requests.at(-1).said).toMatch(/^((low|high) ?)+$/);
  });

  test.each([
    [() => '', /needs a model.*VOSK_MODEL/],
    [() => `${scratchFolder()}/gone`, /no Vosk model at .*gone/],
    [scratchFolder, /holds no Vosk model/],
  ])('says what to do without a model (%#)', async (folder, message) => {
    await expect(openVosk({ store, log, folder: folder() })).rejects.toThrow(message);
  });
});
