import type { Logger } from 'pino';
import type { Bus } from '../queue/bus.ts';
import type { ExchangeParts } from './exchange.ts';
import type { LiveChat } from './live-chat.ts';

const SETTLE_MS = 1000;

/**
 * Has the model read the live chat ahead of its next turn, whenever another chat becomes live or facts change.
 * Returns a function that does the same after any other change to the prompt or the model, and resolves when done.
 */
export function keepWarm(parts: ExchangeParts & { liveChat: LiveChat; log: Logger; bus: Bus }): () => Promise<void> {
  const { agent, chats, bot, liveChat, instructions, log } = parts;
  let soon: NodeJS.Timeout | undefined;
  let warmedId: string | undefined;

  async function warmNow(): Promise<void> {
    warmedId = liveChat.id();
    const messages = warmedId ? await chats.history(warmedId) : [];
    await agent.warm({
      scope: { audience: 'owner', bot, sessionId: warmedId },
      instructions: await instructions(),
      messages,
    });
  }
  const warm = (): Promise<void> =>
    warmNow().catch((error: Error) => log.debug({ err: error }, 'The model was not warmed.'));

  liveChat.events.on('changed', ({ id }) => id !== warmedId && warm());
  for (const topic of ['facts', 'bots'])
    parts.bus.subscribe(topic, () => {
      clearTimeout(soon);
      soon = setTimeout(warm, SETTLE_MS).unref();
    });
  return warm;
}
