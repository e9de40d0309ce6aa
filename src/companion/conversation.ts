import type { Announcement } from '../protocol/notifications.ts';
import type { Speech } from '../voice/open-speech.ts';
import { startAnnouncer } from './announcer.ts';
import type { Chat } from './chats.ts';
import type { Client } from './client.ts';
import { listenToOwner } from './listen-to-owner.ts';
import { createTurns, type TurnsParts } from './turns.ts';
import { yesOrNo } from './yes-or-no.ts';

export interface ConversationParts extends TurnsParts {
  /** Missing when Beckon runs without a voice. */
  speech: Speech | undefined;
  nextAnnouncement(presentSince: Date): Promise<Announcement | undefined>;
}

/** One connection's side of the live conversation. */
export interface Conversation {
  hear(bytes: Uint8Array): void;
  mute(muted: boolean): void;
  command(text: string): void;
  /** False when no such request is open. */
  confirm(requestId: string, approve: boolean): boolean;
  /** There is something new to announce. */
  nudge(): void;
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
  });
  // In `push` mode, the client lifts the mute for as long as its key is held.
  let muted: boolean | undefined;

  const onChat = ({ id, name }: Chat): void => client.send({ type: 'session', session_id: id, name });
  liveChat.events.on('left', turns.stop).on('changed', onChat);

  return {
    hear(bytes) {
      if (!(muted ?? parts.settings.get('LISTEN_MODE') === 'push')) listener?.hear(bytes);
    },
    mute(on) {
      muted = on;
      if (on) listener?.flush();
    },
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
    nudge: announcer.nudge,
    close() {
      announcer.stop();
      liveChat.events.off('left', turns.stop).off('changed', onChat);
      listener?.close();
      return turns.stop();
    },
  };
}
