import type { Announcement, Notification } from '../protocol/notifications.ts';
import type { Speech } from '../voice/open-speech.ts';
import { startAnnouncer } from './announcer.ts';
import type { Chat } from './chats.ts';
import type { Client } from './client.ts';
import type { Errands } from './errands.ts';
import { listenToOwner } from './listen-to-owner.ts';
import type { Screen } from './screen.ts';
import { createTurns, type TurnsParts } from './turns.ts';
import { yesOrNo } from './yes-or-no.ts';

export interface ConversationParts extends TurnsParts {
  /** Missing when Beckon runs without a voice. */
  speech: Speech | undefined;
  nextAnnouncement(presentSince: Date): Promise<Announcement | undefined>;
}

/** One connection's side of the live conversation. */
export interface Conversation extends Pick<Errands, 'say' | 'ask'> {
  screen: Screen;
  hear(bytes: Uint8Array): void;
  mute(muted: boolean): void;
  /** Mutes on a script's word, or with no word toggles, and tells the client. */
  steerMute(muted?: boolean): boolean;
  settingsChanged(): void;
  command(text: string): void;
  /** False when no such request is open. */
  confirm(requestId: string, approve: boolean): boolean;
  /** Shows these now, and has them said at the next quiet moment. */
  show(notifications: Notification[]): void;
  /** Resolves when the chat holds what was heard. */
  close(): Promise<void>;
}

export function startConversation(parts: ConversationParts, client: Client, after: Promise<void>): Conversation {
  const { liveChat, speech } = parts;
  const turns = createTurns(parts, client, after);
  const listener = speech && listenToOwner({ ...parts, speech, turns, client });
  const announcer = startAnnouncer({
    ...parts,
    isQuiet: () => !turns.current() && !listener?.isSpeaking(),
    say: turns.announce,
    errands: turns.errands,
  });
  // In `push` mode, the client lifts the mute for as long as its key is held.
  let muted: boolean | undefined;

  const onChat = ({ id, name }: Chat): void => client.send({ type: 'session', session_id: id, name });
  liveChat.events.on('left', turns.stop).on('changed', onChat);

  const isMuted = (): boolean => muted ?? parts.settings.get('LISTEN_MODE') === 'push';

  function mute(on: boolean): void {
    muted = on;
    if (on) listener?.flush();
  }

  return {
    say: turns.errands.say,
    ask: turns.errands.ask,
    screen: turns.screen,
    hear(bytes) {
      if (isMuted()) listener?.ignore(bytes);
      else listener?.hear(bytes);
    },
    mute,
    steerMute(on = !isMuted()) {
      mute(on);
      client.send({ type: 'mute', muted: on });
      return on;
    },
    settingsChanged: () => client.send({ type: 'settings_changed' }),
    command(text) {
      const open = turns.current()?.confirmation();
      const answer = open && yesOrNo(text);
      if (answer === undefined) turns.typed(text);
      else open?.answer(answer, false);
    },
    confirm(requestId, approve) {
      const open = turns.current()?.confirmation();
      if (open?.id === requestId) open.answer(approve, true);
      return open?.id === requestId;
    },
    show(notifications) {
      for (const { id, kind, text } of notifications) client.send({ type: 'notification', id, kind, text });
      announcer.nudge();
    },
    close() {
      announcer.stop();
      turns.errands.close();
      liveChat.events.off('left', turns.stop).off('changed', onChat);
      listener?.close();
      return turns.stop();
    },
  };
}
