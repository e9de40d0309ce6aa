import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import pidtree from 'pidtree';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { connect, latestChat, orderOf } from './support/connect.ts';
import { dataDir } from './support/folders.ts';
import { asHeard, joined, openMicrophone, openSpeaker, pcmOf, silence } from './support/microphone.ts';
import { startScriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest, startBeckon } from './support/start-beckon.ts';
import { readWav } from './support/wav.ts';

let model;
let beckon;
let speaker;
const never = new Promise(() => {});
const clip = (name) => readWav(join(dataDir, 'speech', `${name}.wav`));
const userLines = async () => (await latestChat(beckon)).filter((line) => line.startsWith('user'));
const LONG_REPLY = 'The garden was quiet that morning, and the light came slowly over the hills. '.repeat(5);

async function listening(select = { streaming: true }) {
  const client = await connect(beckon, select);
  return { client, microphone: openMicrophone(client) };
}

beforeAll(async () => {
  model = await startScriptedModel();
  [beckon, speaker] = await Promise.all([startBeckon({ voice: true, env: usingModel(model) }), openSpeaker()]);
});
afterAll(async () => {
  await Promise.all([beckon?.close(), speaker?.close()]);
  model.close();
});
beforeEach(() => {
  model.requests.length = 0;
  model.script = () => 'Okay.';
});

describe('listening', () => {
  test('a question gets a spoken answer, and a plain client hears of its end only once it has played', async () => {
    const { client, microphone } = await listening({});
    microphone.play(await speaker.say('What is the weather like today?'));
    const events = await client.turn();
    expect(orderOf(events)).toEqual([
      'thinking_start',
      'thinking_delta',
      'thinking_end',
      'audio_start',
      'audio_chunk',
      'audio_end',
    ]);
    expect(await latestChat(beckon)).toEqual([expect.stringMatching(/weather like today/), 'assistant: Okay.']);
    expect(client.all('audio_chunk').every(({ data }) => Buffer.from(data, 'base64').length % 2 === 0)).toBe(true);
  });

  test('a pause in mid-sentence gives one message with all the words', async () => {
    model.script = () => LONG_REPLY;
    const { microphone } = await listening();
    microphone.play(
      joined(await speaker.say('Please book a table.'), silence(700), await speaker.say('On Tuesday evening.')),
    );
    await expect.poll(userLines).toEqual([expect.stringMatching(/book a table.* Tuesday/i)]);
    expect(model.requests.at(-1).messages.filter(({ role }) => role !== 'system')).toHaveLength(1);
  });

  test('two minutes without a break are all transcribed, even when they come in one frame', async () => {
    const things = 'apple garden window doctor river mountain yellow kitchen winter island music paper'.split(' ');
    const parts = [];
    for (const thing of things) {
      parts.push(
        await speaker.say(
          `and then we all talked for a very long time about the ${thing} that my brother had seen on his way home from work`,
        ),
      );
      parts.push(await speaker.say('while the others were busy making dinner for everyone in the house next door'));
    }
    const client = await connect(beckon, { streaming: true });
    client.socket.send(pcmOf(joined(...parts, silence(2000))));
    const { text } = await client.next('transcript');
    expect(things.filter((thing) => text.toLowerCase().includes(thing)).length).toBeGreaterThanOrEqual(
      things.length - 1,
    );
    expect(text.split(' ').length).toBeGreaterThan(things.length * 38 * 0.95);
  });

  test('speech that ends with the stream still becomes a turn, and a muted microphone does not', async () => {
    const client = await connect(beckon, { streaming: true });
    client.send({ type: 'mic_mute', muted: true });
    client.socket.send(pcmOf(joined(await speaker.say('This is a secret.'), silence(2000))));
    client.send({ type: 'mic_mute', muted: false });
    client.socket.send(pcmOf(await speaker.say('Good morning to you.')));
    expect((await client.next('transcript')).text).toMatch(/^Good morning/);
  });

  test('every inference process is started again when it dies', async () => {
    for (const pid of await pidtree(beckon.pid)) process.kill(pid, 'SIGKILL');
    const { client, microphone } = await listening();
    microphone.play(await speaker.say('Are you still there?'));
    expect((await client.turn()).at(-1).type).toBe('audio_end');
    expect(client.all('transcript')[0].text).toMatch(/still there/);
    expect(client.all('audio_chunk')).not.toEqual([]);
  });
});

describe('speaking', () => {
  async function replying(reply = LONG_REPLY) {
    model.script = ({ messages }) => (messages.length === 2 ? reply : 'Okay.');
    const { client, microphone } = await listening();
    client.send({ type: 'command', command: 'Go on' });
    await client.next('audio_chunk');
    return { client, microphone };
  }

  test('words over a reply duck it, stop it, and become exactly one turn', async () => {
    const words = await speaker.say('No, make it Tuesday.');
    const { client, microphone } = await replying();
    await setTimeout(1000);
    microphone.play(words);
    expect(await client.next('duck', 'interrupt')).toMatchObject({ type: 'duck', on: true });
    expect((await client.turn()).at(-1).type).toBe('interrupt');
    await client.next('audio_end');
    const [, heard, ...rest] = await latestChat(beckon);
    expect(`assistant: ${LONG_REPLY}`.startsWith(heard) && heard.length < LONG_REPLY.length / 2).toBe(true);
    expect(rest).toEqual([expect.stringMatching(/^user: No.*Tuesday/), 'assistant: Okay.']);
  });

  test('history keeps only what was heard', async () => {
    const { client } = await replying(['One. ', 'Two', never]);
    await setTimeout(1500);
    await client.type('Stop counting');
    await client.next('audio_end');
    expect(await latestChat(beckon)).toEqual([
      'user: Go on',
      'assistant: One.',
      'user: Stop counting',
      'assistant: Okay.',
    ]);
  });

  test('her own voice coming back never becomes a turn', async () => {
    model.script = () =>
      'The museum opens at ten tomorrow morning. You could take the early train and walk from the station.';
    const { client, microphone } = await listening();
    microphone.echo(0.25, 150);
    await client.type('Plan my day');
    await microphone.play(silence(2500));
    expect(await userLines()).toEqual(['user: Plan my day']);
    expect([model.requests.length, client.all('interrupt').length]).toEqual([1, 0]);
  });

  test('markup, emoji and addresses are shown and not spoken', async () => {
    const reply = '*sighs* **Done** 😀 https://example.com/a?b=c';
    model.script = () => reply;
    const client = await connect(beckon);
    await client.type('Do it');
    const [{ text, sampleRate }] = client.all('audio_start');
    const audio = asHeard(
      client.all('audio_chunk').map(({ data }) => Buffer.from(data, 'base64')),
      sampleRate,
    );
    expect(text).toBe(reply);
    expect(audio.length / 16).toSatisfy((ms) => ms > 100 && ms < 1200);
  });

  test.each([true, false])(
    'a script that the voice cannot speak is shown, and explained once (streaming: %s)',
    async (streaming) => {
      model.script = () => 'Привіт, як справи?';
      const client = await connect(beckon, { streaming });
      await client.type('One');
      await client.type('Two');
      expect(client.all('audio_chunk')).toEqual([]);
      expect(client.all('audio_start').map(({ text }) => text)).toEqual(
        Array(2).fill(expect.stringContaining('Привіт')),
      );
      expect(client.all(streaming ? 'notification' : 'error')).toHaveLength(1);
      expect((await latestChat(beckon))[1]).toBe('assistant: Привіт, як справи?');
    },
  );

  test('she asks aloud for approval, and a spoken yes gives it', async () => {
    await beckon.api('PUT', '/api/settings', { preferences: { HITL_MODE: 'always' } });
    model.script = ({ last }) => (last.role === 'tool' ? 'It is noon.' : { call: 'get_current_time' });
    const yes = await speaker.say('Yes, go ahead.');
    const { client, microphone } = await listening();
    client.send({ type: 'command', command: 'Time?' });
    await client.next('audio_chunk');
    await microphone.play(joined(silence(3000), yes));
    expect((await client.turn()).at(-1).type).toBe('audio_end');
    expect(
      client
        .all('caption')
        .map(({ text }) => text)
        .join(' '),
    ).toBe('May I check the time? It is noon.');
    expect(await latestChat(beckon)).toEqual([
      'user: Time?',
      expect.stringMatching(/^event: get_current_time: It is/),
      'assistant: It is noon.',
    ]);
  });
});

describe.skipIf(!dataDir)('recorded sound', () => {
  test('noises make no turn, and a short "yes" after them makes one', async () => {
    const client = await connect(beckon, { streaming: true });
    const hiss = silence(5000).map((_, index) => Math.sin(index ** 2) / 10);
    const noises = ['keyboard-typing', 'music-piano', 'music-vibe-ace', 'sneeze-2-119102-A', 'baby-1-211527-A'];
    for (const audio of [hiss, ...noises.map((name) => clip(`noise/${name}`)), clip('short/gsc-yes-9a69672b')]) {
      client.socket.send(pcmOf(joined(audio, silence(2500))));
    }
    await client.next('audio_end');
    expect(await userLines()).toEqual([expect.stringMatching(/^user: yes\W*$/i)]);
  });

  test('a sound with no words lets the reply go on', async () => {
    model.script = () => 'The garden was quiet that morning, and the light came slowly over the hills.';
    const { client, microphone } = await listening();
    client.send({ type: 'command', command: 'Go on' });
    await client.next('audio_chunk');
    microphone.play(clip('noise/sneeze-2-119102-A'));
    expect((await client.turn()).at(-1).type).toBe('audio_end');
    expect(model.requests).toHaveLength(1);
  });

  test('gets a spoken answer from the embedded model, with every setting at its default', async () => {
    const fresh = await beckonForTest({ voice: true });
    const client = await connect(fresh);
    openMicrophone(client).play(clip('sentences/libri-1688-142285-0002'));
    const { text } = await client.next('audio_start');
    await client.next('audio_chunk');
    expect(text).toMatch(/\w+/);
    expect((await latestChat(fresh))[0]).toMatch(/thought me so silly/);
  });
});
