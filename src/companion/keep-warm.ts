import type { Logger } from 'pino';
import type { ExchangeParts } from './exchange.ts';
import type { LiveChat } from './live-chat.ts';

/**
 * Has the model read the live chat ahead of its next turn, whenever another chat becomes live.
 * Returns a function that does the same after any other change to the prompt or the model.
 */
export function keepWarm(parts: ExchangeParts & { liveChat: LiveChat; log: Logger }): () => void {
  const { agent, chats, bot, liveChat, instructions, log } = parts;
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
  const warm = (): void =>
    void warmNow().catch((error: Error) => log.debug({ err: error }, 'The model was not warmed.'));

  liveChat.events.on('changed', ({ id }) => id !== warmedId && warm());
  return warm;
}
