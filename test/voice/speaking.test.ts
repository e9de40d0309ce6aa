import { setTimeout } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/connect.ts';
import { asHeard, joined, silence } from '../support/microphone.ts';
import { LONG_REPLY, voiceRig } from '../support/voice-rig.ts';

const rig = voiceRig();
const never = new Promise(() => {});

describe('speaking', () => {
  test('words over a reply duck it, stop it, and become exactly one turn', async () => {
    const words = await rig.speaker.say('No, make it Tuesday.');
    const { client, microphone } = await rig.replying();
    await setTimeout(1000);
    microphone.play(words);
    expect(await client.next('duck', 'interrupt')).toMatchObject({ type: 'duck', on: true });
    expect((await client.turn()).at(-1).type).toBe('interrupt');
    await client.next('audio_end');
    const [, heard, ...rest] = await rig.chat();
    expect(`assistant: ${LONG_REPLY}`.startsWith(heard) && heard.length < LONG_REPLY.length / 2).toBe(true);
    expect(rest).toEqual([expect.stringMatching(/^user: No.*Tuesday/), 'assistant: Okay.']);
  });

  test('history keeps only what was heard', async () => {
    const { client } = await rig.replying(['One. ', 'Two', never]);
    await setTimeout(1500);
    await client.type('Stop counting');
    await client.next('audio_end');
    expect(await rig.chat()).toEqual(['user: Go on', 'assistant: One.', 'user: Stop counting', 'assistant: Okay.']);
  });

  test('her own voice coming back never becomes a turn', async () => {
    rig.model.script = () =>
      'The museum opens at ten tomorrow morning. You could take the early train and walk from the station.';
    const { client, microphone } = await rig.listening();
    microphone.echo(0.25, 150);
    await client.type('Plan my day');
    await microphone.play(silence(2500));
    expect(await rig.userLines()).toEqual(['user: Plan my day']);
    expect([rig.model.requests.length, client.all('interrupt').length]).toEqual([1, 0]);
  });

  test('a "stop" on top of her own echo still works', async () => {
    const stop = await rig.speaker.say('Stop.');
    const { client, microphone } = await rig.replying(LONG_REPLY, ({ echo }) => echo(0.25, 150));
    await microphone.play(joined(silence(2000), stop));
    expect((await client.turn()).at(-1).type).toBe('interrupt');
    await client.next('audio_end');
    expect(await rig.userLines()).toEqual(['user: Go on', expect.stringMatching(/stop/i)]);
  });

  test('markup, emoji and addresses are shown and not spoken', async () => {
    const reply = '*sighs* **Done** 😀 https://example.com/a?b=c';
    rig.model.script = () => reply;
    const client = await connect(rig.beckon);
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
      rig.model.script = () => 'Привіт, як справи?';
      const client = await connect(rig.beckon, { streaming });
      await client.type('One');
      await client.type('Two');
      expect(client.all('audio_chunk')).toEqual([]);
      expect(client.all('audio_start').map(({ text }) => text)).toEqual(
        Array(2).fill(expect.stringContaining('Привіт')),
      );
      expect(client.all(streaming ? 'notification' : 'error')).toHaveLength(1);
      expect((await rig.chat())[1]).toBe('assistant: Привіт, як справи?');
    },
  );

  test('a reply in a language that has no voice is shown, and the user learns once what to do', async () => {
    await rig.prefer({ LANGUAGE: 'auto' });
    onTestFinished(() => rig.prefer({ LANGUAGE: 'en' }));
    rig.model.script = () => 'Bonjour, il est midi.';
    const client = await connect(rig.beckon, { streaming: true });
    await client.type('One');
    await client.type('Two');
    expect(client.all('audio_chunk')).toEqual([]);
    expect(client.all('notification')).toMatchObject([{ text: expect.stringMatching(/no French voice.*\.onnx/) }]);
    rig.model.script = () => 'It is noon.';
    await client.type('Three');
    expect(client.all('audio_chunk')).not.toEqual([]);
  });

  test('she asks aloud for approval, and a spoken yes gives it', async () => {
    await rig.prefer({ HITL_MODE: 'always' });
    rig.model.script = ({ last }) => (last.role === 'tool' ? 'It is noon.' : { call: 'get_current_time' });
    const yes = await rig.speaker.say('Yes, go ahead.');
    const { client, microphone } = await rig.listening();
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
    expect(await rig.chat()).toEqual([
      'user: Time?',
      expect.stringMatching(/^event: get_current_time: It is/),
      'assistant: It is noon.',
    ]);
  });
});
