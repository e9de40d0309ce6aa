import { botInstructions } from '../agent/bot-instructions.ts';
import type { LanguageModel } from '../agent/language-model.ts';
import type { Instruction } from '../agent/toolbox.ts';
import type { Core } from '../core.ts';
import { CHATS_COLLECTION } from '../db/migrations/recall.ts';
import type { Slot } from '../models/slot.ts';
import type { Announcement, Notification } from '../protocol/notifications.ts';
import type { Status } from '../protocol/status.ts';
import type { Search } from '../search/open-search.ts';
import type { Speech } from '../voice/open-speech.ts';
import { chatRoutes } from './chat-routes.ts';
import { createChats } from './chats.ts';
import { companionInstructions } from './companion-instructions.ts';
import { keepWarm } from './keep-warm.ts';
import { createLiveChat } from './live-chat.ts';
import { createRemote, remoteRoutes } from './remote.ts';
import { createReplyTimes } from './reply-times.ts';
import { screenTools } from './screen.ts';
import { readStatus, setupRoutes } from './setup-routes.ts';
import { socketRoute } from './socket-route.ts';

export interface CompanionParts {
  search: Search;
  model: Slot<LanguageModel>;
  /** Missing when Beckon runs without a voice. */
  speech: Speech | undefined;
  nextAnnouncement(presentSince: Date): Promise<Announcement | undefined>;
}

export interface Companion {
  status(): Status;
  /** Has the model read the live chat again, after a change to the model or its prompt. */
  warm(): Promise<void>;
  /** Shows notifications to the connected client, and says them when it is quiet. False when there is none. */
  show(notifications: Notification[]): boolean;
}

/** The first door: the live conversation and the local API around it. */
export async function openCompanion(
  core: Core,
  { model, speech, search, nextAnnouncement }: CompanionParts,
): Promise<Companion> {
  const { agent, bots, bus, settings, log } = core;
  const { owner } = core.listeners;
  const chats = createChats(core.db, (id) => search.collection(CHATS_COLLECTION).erase(id, core.commit, Infinity));
  const liveChat = createLiveChat(chats);
  const speculation = { started: 0, wasted: 0 };
  const instructions = async (): Promise<Instruction[]> => [
    ...companionInstructions(settings, core.home),
    botInstructions(await bots.get(bots.companionId)),
  ];
  const parts = { agent, chats, liveChat, bot: { id: bots.companionId, companion: true }, instructions, settings, log };
  const meters = { speculation, replyTimes: createReplyTimes() };
  const setup = { settings, model, speech: speech?.slots ?? [], publicUrl: core.listeners.publicUrl, ...meters };
  const warm = keepWarm({ ...parts, bus });

  const live = await socketRoute(owner, { ...parts, ...meters, voice: speech?.voice, speech, nextAnnouncement, warm });
  chatRoutes(owner, parts);
  setupRoutes(owner, setup);
  remoteRoutes(owner, createRemote(live));
  agent.equip(screenTools(settings));

  settings.onChange(() => live()?.settingsChanged());
  chats.events.on('written', (id) => bus.publish('sessions', id)).on('deleted', (id) => bus.publish('sessions', id));
  chats.events.on('renamed', ({ id }) => bus.publish('sessions', id));
  liveChat.events.on('changed', ({ id }) => bus.publish('sessions', id));
  return {
    status: () => readStatus(setup),
    warm,
    show(notifications) {
      live()?.show(notifications);
      return live() !== undefined;
    },
  };
}
