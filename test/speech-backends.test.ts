import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openCamb } from '../src/models/cloud/open-camb.ts';
import { openElevenLabs } from '../src/models/cloud/open-eleven-labs.ts';
import { openGroqWhisper } from '../src/models/cloud/open-groq-whisper.ts';
import { wholeSamples } from '../src/models/cloud/whole-samples.ts';
import { standIn } from './connected/stand-in.ts';
import { tone } from './connected/tone-model.ts';
import { connect } from './support/connect.ts';
import { scratchFolder } from './support/folders.ts';
import { openMicrophone, openSpeaker, pcmOf } from './support/microphone.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';
import { readWav } from './support/wav.ts';

const KEY = 'sk-0123456789secret';
const { signal } = new AbortController();
const SOUND = Buffer.from(new Int16Array(2400).fill(8000).buffer);
const sendSound = (_request, response) => void response.writeHead(200, { 'content-type': 'audio/pcm' }).end(SOUND);
const segment = (text, figures) => ({ text, avg_logprob: -0.2, no_speech_prob: 0, compression_ratio: 1, ...figures });
const formOf = ({ body, headers }) => new Response(body, { headers }).formData();
const say = (engine, text = 'Hello.') => Array.fromAsync(engine.speak(text, signal));
const hear = (engine) => engine.transcribe(tone(300, 100), 'en', signal);

async function engineAt(open, answer, options = {}) {
  const service = await standIn(answer);
  const engine = open({ apiKey: KEY, baseUrl: service.url, voice: '7', language: 'en', ...options });
  onTestFinished(engine.close);
  return { service, engine };
}

test('samples stay whole wherever the network cuts them', async () => {
  const chunks = fc.array(fc.uint8Array({ maxLength: 9 }).map((bytes) => Buffer.from(bytes)));
  await fc.assert(
    fc.asyncProperty(chunks, async (parts) => {
      const samples = (await Array.fromAsync(wholeSamples(parts))).flatMap((part) => [...part]);
      const bytes = Buffer.concat(parts);
      const back = Buffer.from(Int16Array.from(samples, (sample) => sample * 32_768).buffer);
      expect(back).toEqual(bytes.subarray(0, bytes.length & ~1));
    }),
  );
});

test("ElevenLabs speaks in the account's first stock voice, over a kept connection", async () => {
  const voices = [
    { voice_id: 'mine', category: 'cloned' },
    { voice_id: 'stock', category: 'premade' },
  ];
  const answer = (request, response) => (request.path === '/v2/voices' ? { voices } : sendSound(request, response));
  const { service, engine } = await engineAt(openElevenLabs, answer, { voice: '' });
  expect((await say(engine)).flatMap((pcm) => [...pcm])).toEqual(Array(2400).fill(8000));
  for (let i = 0; i < 5; i++) await say(engine, 'Привіт.');
  expect(service.requests[1]).toMatchObject({
    method: 'POST',
    path: '/v1/text-to-speech/stock/stream',
    query: { output_format: 'pcm_24000' },
    headers: { 'xi-api-key': KEY },
    body: { text: 'Hello.', model_id: 'eleven_flash_v2_5', language_code: 'en' },
  });
  expect(service.requests[2].body).not.toHaveProperty('language_code');
  expect(service.requests).toHaveLength(7);
  expect(service.connections).toBeLessThanOrEqual(2);
});

test('CAMB.ai gets a locale, a numeric voice and at least three characters', async () => {
  const { service, engine } = await engineAt(openCamb, sendSound, { voice: '', language: 'uk' });
  await say(engine, 'Ні');
  expect(service.requests).toMatchObject([
    {
      path: '/tts-stream',
      headers: { 'x-api-key': KEY },
      body: { text: 'Ні.', language: 'uk-ua', voice_id: 147_320, output_configuration: { format: 'pcm_s16le' } },
    },
  ]);
  await expect(say((await engineAt(openCamb, sendSound, { voice: 'Ann' })).engine)).rejects.toThrow(/be a number/);
  await expect(say((await engineAt(openCamb, sendSound, { language: 'cy' })).engine)).rejects.toThrow(/not speak/);
});

test.each([openElevenLabs, openCamb])(
  '%o gives sound before the reply ends, and hangs up when cancelled',
  async (open) => {
    const { service, engine } = await engineAt(
      open,
      (_request, response) => void response.write(SOUND.subarray(0, 1001)),
    );
    const cancel = new AbortController();
    const speech = engine.speak('Hello.', cancel.signal)[Symbol.asyncIterator]();
    expect((await speech.next()).value).toHaveLength(500);
    cancel.abort(new Error('Interrupted'));
    await expect(speech.next()).rejects.toThrow('Interrupted');
    await expect.poll(() => service.requests[0].closed).toBe(true);
  },
);

describe('Groq', () => {
  test('gets the audio as a WAV file, and only real speech is kept', async () => {
    const noise = [
      segment(' Thank you.', { no_speech_prob: 0.8 }),
      segment(' Hmm la.', { avg_logprob: -1.4 }),
      segment(' so so so so', { compression_ratio: 3 }),
      segment(' .'),
    ];
    const segments = [segment(' Book it'), ...noise, segment(' for Tuesday.')];
    const { service, engine } = await engineAt(openGroqWhisper, () => ({ segments }));
    expect(await hear(engine)).toEqual({ text: 'Book it for Tuesday.', confidence: expect.closeTo(0.82) });

    expect(service.requests).toMatchObject([
      { path: '/audio/transcriptions', headers: { authorization: `Bearer ${KEY}` } },
    ]);
    const { file, ...fields } = Object.fromEntries(await formOf(service.requests[0]));
    expect(fields).toMatchObject({ model: 'whisper-large-v3-turbo', response_format: 'verbose_json', language: 'en' });
    const path = join(scratchFolder(), file.name);
    writeFileSync(path, await file.bytes());
    expect([...readWav(path)]).toEqual([...pcmOf(tone(300, 100))].map((sample) => expect.closeTo(sample / 32_768, 3)));

    service.answer = () => ({ segments: noise });
    expect(await hear(engine)).toEqual({ text: '', confidence: 0 });
  });

  test('uploads nothing when speech resumes at once', async () => {
    const { service, engine } = await engineAt(openGroqWhisper, () => ({ segments: [] }));
    await expect(engine.transcribe(tone(300, 100), 'en', AbortSignal.timeout(20))).rejects.toThrow();
    await hear(engine);
    expect(service.requests).toHaveLength(1);
  });
});

describe.each([
  ['ElevenLabs', openElevenLabs, say],
  ['CAMB.ai', openCamb, say],
  ['Groq', openGroqWhisper, hear],
])('a failure of %s', (label, open, use) => {
  const page = (_request, response) => void response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Hi');
  test.each(
    [
      ['no key', () => [500, {}], 'auth', /needs an API key/, { apiKey: '' }],
      ['a wrong key', () => [401, { error: { message: `Bad key ${KEY}` } }], 'auth', /not accept the API key/],
      ['no credit', () => [401, { detail: { status: 'quota_exceeded', message: 'Spent' } }], 'quota', /no credit/],
      ['a rate limit', () => [429, {}], 'quota', /limiting/],
      ['an outage', () => [503, {}], 'network', /HTTP 503/],
      ['a refusal', () => [422, { detail: [{ msg: `No voice for ${KEY}` }] }], 'generic', /No voice for …\.$/],
      ['a redirect', (_, response) => void response.writeHead(307, { location: '/b' }).end(), 'generic', /HTTP 307/],
      ['a web page', page, 'generic', /no sense/],
      ['other JSON', () => ({ hello: 1 }), 'generic', /no sense/],
      ['an empty reply', (_, response) => void response.end(), 'generic', /no sense/],
      ['a cut line', (_, response) => void response.destroy(), 'network', /connection/],
      ['silence', () => {}, 'network', /in time/, { silenceMs: 100 }],
      ['a stall', (_, response) => void response.write('{ '), 'network', /in time/, { silenceMs: 100 }],
    ].map(([name, answer, kind, words, options]) => ({ name, answer, kind, words, options })),
  )('by $name is one clear sentence', async ({ answer, kind, words, options }) => {
    const error = await use((await engineAt(open, answer, options)).engine).catch((thrown) => thrown);
    expect(error).toMatchObject({ kind, message: expect.stringMatching(words) });
    expect(error.message).toContain(label);
    expect(error.message).not.toContain(KEY);
  });
});

test('backends are changed live, and with a wake word no speech leaves', { timeout: 180_000 }, async () => {
  const groq = await standIn(() => ({ segments: [segment(' What is the time?')] }));
  const voice = await standIn(sendSound);
  const model = await scriptedModel(() => 'Noon.');
  const speaker = await openSpeaker();
  onTestFinished(speaker.close);
  const env = { BECKON_GROQ_SPEECH_URL: groq.url, BECKON_ELEVENLABS_URL: voice.url, BECKON_CAMB_URL: voice.url };
  const beckon = await beckonForTest({ voice: true, env: { ...usingModel(model), ...env } });
  async function change(preferences, credentials = {}) {
    await beckon.api('PUT', '/api/settings', { preferences, credentials });
    await expect.poll(async () => (await beckon.get('/api/status')).audio_ready, { timeout: 60_000 }).toBe(true);
  }
  const client = await connect(beckon);
  const microphone = openMicrophone(client);

  await change({ STT_PROVIDER: 'groq', TTS_PROVIDER: 'CAMB.ai' }, { GROQ_API_KEY: KEY, CAMB_API_KEY: KEY });
  await microphone.play(await speaker.say('Good morning to you.'));
  await client.turn();
  expect(model.requests.at(-1).said).toBe('What is the time?');
  expect(client.all('audio_start')).toMatchObject([{ text: 'Noon.', sampleRate: 22_050 }]);
  expect(Buffer.concat(client.all('audio_chunk').map(({ data }) => Buffer.from(data, 'base64')))).toEqual(SOUND);

  await change({ TTS_PROVIDER: 'ElevenLabs' });
  await client.type('Again');
  await expect.poll(() => client.all('error')).toMatchObject([{ kind: 'auth' }]);

  await change({ LISTEN_MODE: 'wake' }, { ELEVENLABS_API_KEY: KEY, ELEVENLABS_VOICE_ID: 'v' });
  const uploads = groq.requests.length;
  await microphone.play(await speaker.say('Hey Beckon, good morning to you.'));
  await expect.poll(() => client.all('audio_start').length, { timeout: 30_000 }).toBe(3);
  expect(client.all('audio_start')[2].sampleRate).toBe(24_000);
  expect(model.requests.at(-1).said).toMatch(/morning/i);
  expect(groq.requests).toHaveLength(uploads);
});
