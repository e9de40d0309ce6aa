import type { Announcement } from '../protocol/notifications.ts';
import { errorEvent } from './error-event.ts';
import { createSpokenReply } from './spoken-reply.ts';
import { mayStart, type Turn, type TurnParts, type TurnSetup } from './turn.ts';

/** A turn that she begins herself. It goes into the chat first, so that the owner can ask about it. */
export function announce(
  { chats, voice, settings, log }: TurnParts,
  { words, detail, done }: Announcement,
  setup: Pick<TurnSetup, 'client' | 'played' | 'chatId' | 'quiet'>,
): Turn {
  const { client, played } = setup;
  const controller = new AbortController();
  const { signal } = controller;
  const reply = createSpokenReply({ voice, language: settings.get('LANGUAGE'), client, played, signal });
  let started = false;

  async function store(): Promise<void> {
    await mayStart(setup, signal);
    const chatId = await setup.chatId;
    signal.throwIfAborted();
    started = true;
    await chats.append(chatId, { role: 'event', text: detail, untrusted: true });
    await chats.append(chatId, { role: 'assistant', text: words, untrusted: true });
    await done();
  }

  reply.say(words);
  reply.end();
  const settled = reply
    .play(store)
    .then(
      () => client.send({ type: 'audio_end' }),
      (error: Error) => {
        if (signal.aborted) return;
        log.warn({ err: error }, `A notification could not be said: ${error.message}`);
        client.send(errorEvent(error));
      },
    )
    .finally(() => controller.abort());

  return {
    text: '',
    clock: reply.clock,
    settled,
    commit() {},
    interrupt() {
      if (started && !signal.aborted) client.send({ type: 'interrupt' });
      controller.abort();
    },
    isOver: () => signal.aborted,
    confirmation: () => undefined,
    replaceable: () => undefined,
  };
}
