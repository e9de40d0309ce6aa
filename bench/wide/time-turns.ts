import { MICROPHONE_RATE } from '../../src/protocol/frames.ts';
import { connectMicrophone } from '../voice/connect-microphone.ts';
import { LEAD_MS } from '../voice/microphone.ts';
import { openOrb } from './open-orb.ts';
import type { Part } from './part.ts';
import { recordSpeech, type Speech } from './record-speech.ts';
import type { Timed } from './timings.ts';

const QUESTIONS = ['What is the capital of France?', 'Who wrote Hamlet?', 'Why is the sky blue?', 'What do bees eat?'];
const VISITORS_QUESTIONS = ['Can I return an item?', 'How long does delivery take?', 'When do I get my refund?'];

/** Whole turns with the embedded model. The owner's end at the first sound, and a visitor's with the whole answer. */
export async function timeTurns({ start, ids }: Part): Promise<void> {
  let { site, time } = await start('embedded');
  const orb = await openOrb(site.url);
  await orb.select();

  let ended: Promise<unknown> | undefined;
  const typed = (texts: string[]): Timed<string> => ({
    times: texts.length,
    // As the owner would, it hears the last reply out.
    prepare: async (round) => ended?.then(() => texts[round] as string) ?? (texts[round] as string),
    run(text) {
      orb.type(text);
      ended = orb.next('audio_end').catch(() => {});
      return orb.next('audio_chunk');
    },
  });
  await time('Embedded: first typed turn after the start', typed(QUESTIONS.slice(0, 1)));
  await time('Embedded: later typed turn', typed(QUESTIONS.slice(1)));
  await time('Embedded: typed turn with a tool, on a new topic', typed(['Remind me to lock up at ten.']));
  await ended;
  await orb.select(ids.chats);
  await time('Embedded: typed turn, at once on resuming the long chat', typed(QUESTIONS.slice(0, 1)));
  await orb.close();

  const visiting = (texts: string[]): Timed<{ session_id: string; token: string; text?: string }> => ({
    times: texts.length,
    prepare: async (round) => ({ ...(await site.call(`POST /v1/bots/${ids.bots}/sessions`)), text: texts[round] }),
    async run({ session_id, token, text }) {
      const headers = { authorization: `Bearer ${token}` };
      const { answer } = await site.call(`POST /v1/sessions/${session_id}/messages`, { body: { text }, headers });
      if (!answer) throw new Error('The visitor got no answer.');
    },
  });
  await time("Embedded: first visitor's whole answer", visiting(VISITORS_QUESTIONS.slice(0, 1)));
  await time("Embedded: later visitor's whole answer", visiting(VISITORS_QUESTIONS.slice(1)));

  const recordings = await Promise.all(QUESTIONS.map((text) => recordSpeech(site, text)));
  await site.stop();
  ({ site, time } = await start('embedded'));
  await time('Embedded: start to ready', { times: 1, run: async () => ({ ms: site.readyMs }) });

  const spoken = (speeches: Speech[]): Timed<Speech> => ({
    times: speeches.length,
    prepare: async (round) => speeches[round] as Speech,
    async run({ samples }) {
      let soundAt: number | undefined;
      const microphone = await connectMicrophone(site.url, true, ({ type }, at) => {
        if (type === 'audio_chunk') soundAt ??= at;
      });
      const saidAt = microphone.startedAt + LEAD_MS + (samples.length / MICROPHONE_RATE) * 1000;
      await microphone.stream(samples, () => soundAt !== undefined || performance.now() > saidAt + 120_000);
      if (soundAt === undefined) throw new Error('There was no reply.');
      return { ms: soundAt - saidAt };
    },
  });
  await time('Embedded: first spoken turn after the start', spoken(recordings.slice(0, 1)));
  await time('Embedded: later spoken turn', spoken(recordings.slice(1)));
  await site.stop();
}
