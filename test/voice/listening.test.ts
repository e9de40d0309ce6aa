import { setTimeout } from 'node:timers/promises';
import pidtree from 'pidtree';
import { describe, expect, test } from 'vitest';
import { connect, latestChat, orderOf } from '../support/connect.ts';
import { dataDir } from '../support/folders.ts';
import { joined, openMicrophone, pcmOf, silence } from '../support/microphone.ts';
import { usingModel } from '../support/scripted-model.ts';
import { beckonForTest } from '../support/start-beckon.ts';
import { clip, LONG_REPLY, voiceRig } from '../support/voice-rig.ts';

const rig = voiceRig();

describe('listening', () => {
  test('a question gets a spoken answer, and a plain client hears of its end only once it has played', async () => {
    const { client, microphone } = await rig.listening({});
    microphone.play(await rig.speaker.say('What is the weather like today?'));
    const events = await client.turn();
    expect(orderOf(events)).toEqual([
      'thinking_start',
      'thinking_delta',
      'thinking_end',
      'audio_start',
      'audio_chunk',
      'audio_end',
    ]);
    expect(await rig.chat()).toEqual([expect.stringMatching(/weather like today/), 'assistant: Okay.']);
    expect(client.all('audio_chunk').every(({ data }) => Buffer.from(data, 'base64').length % 2 === 0)).toBe(true);
  });

  test('a streaming client sees the words as they are spoken', async () => {
    const { client, microphone } = await rig.listening();
    microphone.play(await rig.speaker.say('I would like to know how long it takes to walk to the station from here.'));
    await client.next('transcript');
    expect(client.all('partial_transcript').at(-1).text).toMatch(/like to know/);
  });

  test('a pause in mid-sentence gives one message with all the words', async () => {
    rig.model.script = () => LONG_REPLY;
    const { microphone } = await rig.listening();
    microphone.play(
      joined(
        await rig.speaker.say('I would like to go to the museum.'),
        silence(700),
        await rig.speaker.say('On Tuesday evening.'),
      ),
    );
    await expect.poll(rig.userLines).toEqual([expect.stringMatching(/museum.* Tuesday/i)]);
    expect(rig.model.requests.at(-1).messages.filter(({ role }) => role !== 'system')).toHaveLength(1);
  });

  test('two minutes without a break are all transcribed, even when they come in one frame', async () => {
    const things = 'apple garden window doctor river mountain yellow kitchen winter island music paper'.split(' ');
    const filler = await rig.speaker.say(
      'while the others were busy making dinner for everyone in the house next door',
    );
    const parts = [];
    for (const thing of things) {
      parts.push(
        await rig.speaker.say(
          `and then we all talked for a very long time about the ${thing} that my brother had seen on his way home from work`,
        ),
      );
      parts.push(filler);
    }
    const client = await connect(rig.beckon, { streaming: true });
    client.socket.send(pcmOf(joined(...parts, silence(2000))));
    const { text } = await client.next('transcript');
    expect(things.filter((thing) => text.toLowerCase().includes(thing)).length).toBeGreaterThanOrEqual(
      things.length - 1,
    );
    expect(text.split(' ').length).toBeGreaterThan(things.length * 38 * 0.95);
  });

  test('speech that ends with the stream still becomes a turn, and a muted microphone does not', async () => {
    const client = await connect(rig.beckon, { streaming: true });
    client.send({ type: 'mic_mute', muted: true });
    client.socket.send(pcmOf(joined(await rig.speaker.say('This is a secret.'), silence(2000))));
    client.send({ type: 'mic_mute', muted: false });
    client.socket.send(pcmOf(await rig.speaker.say('Good morning to you.')));
    expect((await client.next('transcript')).text).toMatch(/^Good morning/);
  });

  test('a client that sends audio is told once why speech recognition could not be loaded', async () => {
    const env = { ...usingModel(rig.model), BECKON_STT_PROVIDER: 'vosk' };
    const deaf = await beckonForTest({ voice: true, env, waitForModels: false });
    const client = await connect(deaf);
    openMicrophone(client);
    expect((await client.next('error')).message).toMatch(/Vosk needs a model/);
    expect((await client.type('Hello')).at(-1).type).toBe('audio_end');
    expect(client.all('error')).toHaveLength(1);
  });

  test('every inference process is started again when it dies', async () => {
    for (const pid of await pidtree(rig.beckon.pid)) process.kill(pid, 'SIGKILL');
    const { client, microphone } = await rig.listening();
    microphone.play(await rig.speaker.say('Are you still there?'));
    expect((await client.turn()).at(-1).type).toBe('audio_end');
    expect(client.all('transcript')[0].text).toMatch(/still there/);
    expect(client.all('audio_chunk')).not.toEqual([]);
  });
});

describe('audio that comes faster than it was spoken', () => {
  const recording = async (text, silentMs = 2000) => pcmOf(joined(await rig.speaker.say(text), silence(silentMs)));

  test('is a new turn when it is sent after the reply, however little silence it holds', async () => {
    const [first, second] = [await recording('Good morning to you.', 800), await recording('Where is the station?')];
    const client = await connect(rig.beckon);
    client.socket.send(first);
    await client.next('audio_end');
    client.socket.send(second);
    await client.next('audio_end');
    expect(await rig.userLines()).toEqual([expect.stringMatching(/morning/), expect.stringMatching(/station/)]);
  });

  test('can approve a tool as soon as it is asked about', async () => {
    await rig.prefer({ HITL_MODE: 'always' });
    rig.model.script = ({ last }) => (last.role === 'tool' ? 'Noon.' : { call: 'get_current_time' });
    const yes = await recording('Yes, go ahead.');
    const client = await connect(rig.beckon);
    client.send({ type: 'command', command: 'Time?' });
    await client.next('confirmation_request');
    client.socket.send(yes);
    await client.next('audio_end');
    expect(client.all('tool_status')).toHaveLength(2);
  });

  test('stays whole when a mute begins or ends in the middle of a sample', async () => {
    const bytes = Buffer.from(pcmOf(joined(silence(100), await rig.speaker.say('Good morning to you.'))).buffer);
    const client = await connect(rig.beckon, { streaming: true });
    client.socket.send(bytes.subarray(0, 333));
    client.send({ type: 'mic_mute', muted: true });
    client.socket.send(bytes.subarray(333, 666));
    client.send({ type: 'mic_mute', muted: false });
    client.socket.send(bytes.subarray(666));
    expect((await client.next('transcript')).text).toMatch(/morning/);
  });
});

describe.skipIf(!dataDir)('recorded sound', () => {
  test('noises make no turn, and a short "yes" after them makes one', async () => {
    const client = await connect(rig.beckon, { streaming: true });
    const hiss = silence(5000).map((_, index) => Math.sin(index ** 2) / 10);
    const noises = ['keyboard-typing', 'music-piano', 'music-vibe-ace', 'sneeze-2-119102-A', 'baby-1-211527-A'];
    for (const audio of [hiss, ...noises.map((name) => clip(`noise/${name}`)), clip('short/gsc-yes-9a69672b')]) {
      client.socket.send(pcmOf(joined(audio, silence(2500))));
    }
    await client.next('audio_end');
    expect(await rig.userLines()).toEqual([expect.stringMatching(/^user: yes\W*$/i)]);
  });

  test('a sound with no words lets the reply go on', async () => {
    rig.model.script = () => 'The garden was quiet that morning, and the light came slowly over the hills.';
    const { client, microphone } = await rig.listening();
    client.send({ type: 'command', command: 'Go on' });
    await client.next('audio_chunk');
    microphone.play(clip('noise/sneeze-2-119102-A'));
    expect((await client.turn()).at(-1).type).toBe('audio_end');
    expect(rig.model.requests).toHaveLength(1);
  });

  test('a request over steady talk 15 dB quieter ends while that talk goes on', async () => {
    const level = (audio) => Math.hypot(...audio.filter((_, index) => index % 8 === 0)) / Math.sqrt(audio.length);
    const request = clip('sentences/libri-1688-142285-0002');
    const talk = joined(...Array(4).fill(clip('pauses/libri-1998-15444-0003').slice(4000, -4000)));
    const gain = (10 ** (-15 / 20) * level(request)) / level(talk);
    const client = await connect(rig.beckon, { streaming: true });
    const mixed = talk
      .slice(0, request.length + 3 * 16_000)
      .map((sample, index) => sample * gain + (request[index] ?? 0));
    // The room stays noisy after those three seconds, but in slow motion, so that only audio time can end the turn.
    client.socket.send(pcmOf(mixed));
    let at = mixed.length;
    const trickle = setInterval(
      () => client.socket.send(pcmOf(talk.slice(at, ++at).map((sample) => sample * gain))),
      100,
    );
    const { text } = await client.next('transcript').finally(() => clearInterval(trickle));
    expect(text).toMatch(/thought me so silly/);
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

describe('the listening modes', () => {
  const send = async (client, text) => client.socket.send(pcmOf(joined(await rig.speaker.say(text), silence(2000))));

  test('`wake` hears only what is said to her, and what follows her answer', async () => {
    await rig.prefer({ LISTEN_MODE: 'wake' });
    const client = await connect(rig.beckon, { streaming: true });
    await send(client, 'Could you pass me the salt?');
    await send(client, 'Hey Beckon, what is the weather like?');
    await client.next('audio_end');
    await send(client, 'And what about tomorrow?');
    await client.next('audio_end');
    expect(await rig.userLines()).toEqual([expect.stringMatching(/weather/), expect.stringMatching(/tomorrow/)]);
    expect(JSON.stringify([client.events, rig.model.requests])).not.toMatch(/ salt/);
  });

  test('`wake` does not take later talk in the room for the rest of a turn that is still unanswered', async () => {
    await rig.prefer({ LISTEN_MODE: 'wake' });
    rig.model.script = ({ said }) => (said.includes('station') ? 'Okay.' : new Promise(() => {}));
    const talk = pcmOf(joined(await rig.speaker.say('Could you pass me the salt?'), silence(500)));
    const client = await connect(rig.beckon, { streaming: true });
    await send(client, 'Hey Beckon, what is the weather like?');
    await client.next('thinking_start');
    await setTimeout(3500);
    for (let count = 0; count < 2; count++) {
      client.socket.send(talk);
      await setTimeout(2500);
    }
    client.socket.send(pcmOf(silence(2000)));
    await send(client, 'Hey Beckon, where is the station?');
    await client.next('audio_end');
    expect(JSON.stringify([client.events, rig.model.requests])).not.toMatch(/ salt/);
  });

  test('`push` hears nothing until the key is held, and ends the turn when it is let go', async () => {
    await rig.prefer({ LISTEN_MODE: 'push' });
    const client = await connect(rig.beckon, { streaming: true });
    await send(client, 'Could you pass me the salt?');
    client.send({ type: 'mic_mute', muted: false });
    await send(client, 'I have a question.');
    await send(client, 'Where is the station?');
    client.send({ type: 'mic_mute', muted: true });
    expect((await client.next('transcript')).text).toMatch(/^I have a question.*station/);
  });
});
