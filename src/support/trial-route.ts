import type { Bots } from '../bots/bots.ts';
import { botParams } from '../protocol/bots.ts';
import { trial, trialAnswer } from '../protocol/support.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import { admitsNotKnowing } from './cues.ts';
import type { WriteAnswer } from './write-answer.ts';

/** Lets the owner hear a bot as a visitor would, before it is public. */
export function trialRoute(app: Listener, bots: Bots, writeAnswer: WriteAnswer): void {
  app.post(
    '/bots/:id/try',
    { schema: { params: botParams, body: trial, response: { 200: trialAnswer } } },
    async ({ params, body: { messages } }, reply) => {
      const bot = await bots.get(params.id);
      if (bot.companion) throw new HttpError(400, 'The companion never talks to visitors. Try another bot.');
      const answers = messages.filter(({ role }) => role === 'bot');
      const misses = answers.length - 1 - answers.findLastIndex(({ text }) => !admitsNotKnowing(text));
      const left = new AbortController();
      reply.raw.once('close', () => left.abort(new HttpError(499, 'The caller has left.')));
      return writeAnswer({ bot, history: messages, misses, signal: left.signal });
    },
  );
}
