import { askReply, askRequest, muteReply, muteRequest, saidReply, sayRequest } from '../protocol/remote.ts';
import type { Listener } from '../server/create-listener.ts';
import { HttpError } from '../server/http-error.ts';
import type { Conversation } from './conversation.ts';

/** Lets the owner's scripts and other agents use the live conversation. With no client connected, each is a 409. */
export interface Remote {
  /** Resolves when she begins to say it, which is at the next quiet moment. */
  say(text: string): Promise<void>;
  /** Resolves to the owner's next words, which go to no model, or to `null` if the signal aborts first. */
  ask(question: string, signal: AbortSignal): Promise<string | null>;
  mute(muted?: boolean): boolean;
}

export function createRemote(live: () => Conversation | undefined): Remote {
  function conversation(): Conversation {
    const found = live();
    if (!found) throw new HttpError(409, 'Nobody is listening. Open the orb first.');
    return found;
  }
  return {
    say: async (text) => conversation().say(text),
    ask: async (question, signal) => conversation().ask(question, signal),
    mute: (muted) => conversation().steerMute(muted),
  };
}

export function remoteRoutes(app: Listener, remote: Remote): void {
  app.post('/api/say', { schema: { body: sayRequest, response: { 200: saidReply } } }, async ({ body }) => {
    await remote.say(body.text);
    return { said: true as const };
  });

  app.post('/api/ask', { schema: { body: askRequest, response: { 200: askReply } } }, async ({ body }, reply) => {
    const giveUp = new AbortController();
    const timer = setTimeout(() => giveUp.abort(), body.timeout_seconds * 1000);
    reply.raw.once('close', () => giveUp.abort());
    return { answer: await remote.ask(body.question, giveUp.signal).finally(() => clearTimeout(timer)) };
  });

  app.post('/api/mute', { schema: { body: muteRequest, response: { 200: muteReply } } }, ({ body }) => ({
    muted: remote.mute(body?.muted),
  }));
}
