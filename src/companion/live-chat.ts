import { EventEmitter } from 'node:events';
import type { Chat, Chats } from './chats.ts';

/** Which chat the live conversation writes to. */
export interface LiveChat {
  /** `left` comes as soon as the chat stops being the live one; `changed` tells the one now live, or its new name. */
  events: EventEmitter<{ left: []; changed: [Chat] }>;
  /** The live chat; a fresh one when there is none. */
  get(): Promise<Chat>;
  /** The live chat's id, without starting one. */
  id(): string | undefined;
  switchTo(chat: Chat): void;
}

export function createLiveChat(chats: Chats): LiveChat {
  const events: LiveChat['events'] = new EventEmitter();
  let live: Chat | undefined;
  let starting: Promise<void> | undefined;

  function switchTo(chat: Chat): void {
    if (live && live.id !== chat.id) events.emit('left');
    live = chat;
    events.emit('changed', chat);
  }

  async function start(): Promise<void> {
    const chat = (await chats.findUnused()) ?? (await chats.create());
    if (!live) switchTo(chat);
  }

  chats.events.on('renamed', (chat) => chat.id === live?.id && switchTo(chat));
  chats.events.on('deleting', (id) => {
    if (id !== live?.id) return;
    live = undefined;
    events.emit('left');
  });

  return {
    events,
    async get() {
      while (!live) {
        starting ??= start().finally(() => {
          starting = undefined;
        });
        await starting;
      }
      return live;
    },
    id: () => live?.id,
    switchTo,
  };
}
