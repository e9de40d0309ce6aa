import type { VoiceDetector } from '../models/speech.ts';
import type { Announcement } from '../protocol/notifications.ts';
import { createListener } from '../voice/listening/listener.ts';
import type { Ears, Hearing, Words } from '../voice/listening/utterance.ts';
import { announce } from './announce.ts';
import { startAnnouncer } from './announcer.ts';
import type { Chat } from './chats.ts';
import type { Client } from './client.ts';
import { errorEvent } from './error-event.ts';
import type { LiveChat } from './live-chat.ts';
import { startTurn, type Turn, type TurnParts } from './turn.ts';
import { yesOrNo } from './yes-or-no.ts';

export interface ConversationParts extends TurnParts {
  liveChat: LiveChat;
  /** Missing when Beckon runs without a voice. */
  ears: { detector(): VoiceDetector | undefined; transcribe: Ears['transcribe'] } | undefined;
  /** Counts the model calls begun before a spoken turn was over, and those thrown away. */
  speculation: { started: number; wasted: number };
  nextAnnouncement(presentSince: Date): Promise<Announcement | undefined>;
  /** Has the model read the chat so far, ahead of the next turn. */
  warm(): void;
}

/** One connection's side of the live conversation: it decides which words become turns. */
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

/** Words that follow a turn this soon are the rest of it… */
const SAME_BREATH_MS = 1500;
/** …unless she had by then been speaking for long enough to be answered. */
const REACTION_MS = 550;
/** The longest that a reply waits for a sound that may turn out to be speech. */
const MAX_HOLD_MS = 1500;

export function startConversation(parts: ConversationParts, client: Client, after: Promise<void>): Conversation {
  const { liveChat, speculation } = parts;
  /** The latest committed turn, which may be over. */
  let turn: Turn | undefined;
  let previous: Turn | undefined;
  let draft: Turn | undefined;
  let amendable = false;
  let settled = after;
  let ownerSpeaking = false;
  let muted = false;
  let ducked = false;
  let explainedSilence = false;
  let sound: PromiseWithResolvers<void> | undefined;

  const replying = (): boolean => turn !== undefined && !turn.isOver();

  const nextChatId = (): Promise<string> => settled.then(async () => (await liveChat.get()).id);

  async function quiet(): Promise<void> {
    if (sound) await Promise.race([sound.promise, new Promise((resolve) => setTimeout(resolve, MAX_HOLD_MS))]);
  }

  function prepare(text: string, amends?: Turn): Turn {
    return startTurn(parts, {
      client,
      text: amends ? `${amends.text.replace(/[.…]+$/, '')} ${text}` : text,
      chatId: nextChatId(),
      amends,
      quiet,
      mustExplainSilence() {
        const first = !explainedSilence;
        explainedSilence = true;
        return first;
      },
    });
  }

  function commit(next: Turn, spoken: boolean): void {
    if (turn?.clock.startedAt() !== undefined) previous = turn;
    turn = next;
    amendable = spoken;
    settled = next.settled;
    next.commit();
    void next.settled.then(() => turn === next && !draft && parts.warm());
  }

  function dropDraft(): void {
    if (draft) speculation.wasted++;
    draft?.interrupt();
    draft = undefined;
  }

  /** Someone may be speaking: a reply that is playing gets quieter, and one that is not waits. */
  function yieldFloor(on: boolean): void {
    if (on) sound ??= Promise.withResolvers();
    else {
      sound?.resolve();
      sound = undefined;
    }
    const duck = on && replying();
    if (duck !== ducked) client.send({ type: 'duck', on: duck });
    ducked = duck;
  }

  /** The turn that these words are the rest of, if a pause made it end too early. */
  function cutShort({ startedAt, afterMs }: Words): Turn | undefined {
    const herStart = turn?.clock.startedAt() ?? Number.POSITIVE_INFINITY;
    const soon = afterMs <= SAME_BREATH_MS && startedAt - herStart < REACTION_MS;
    return amendable && soon && turn?.replaceable() ? turn : undefined;
  }

  function onSpokenTurn(words: Words): void {
    const open = turn?.confirmation();
    const answer = open && yesOrNo(words.text);
    if (turn && open && answer !== undefined) {
      // A yes that overlaps her voice may be her voice, so the question stays open.
      if (answer && words.startedAt < turn.clock.endsAt()) return;
      open.answer(answer, false);
      return;
    }
    turn?.interrupt(words.startedAt);
    commit(draft ?? prepare(words.text, cutShort(words)), true);
    draft = undefined;
  }

  function onHearing(hearing: Hearing): void {
    // Words over an open question may be its answer, which only the whole utterance can tell.
    if (hearing.type === 'speaking' && turn?.confirmation()) return;
    if (hearing.type === 'speaking') turn?.interrupt(hearing.startedAt);
    if (hearing.type !== 'draft_dropped') ownerSpeaking = ['sound', 'speaking', 'draft'].includes(hearing.type);
    if (hearing.type === 'draft' && !replying()) {
      speculation.started++;
      draft = prepare(hearing.text, cutShort(hearing));
    }
    if (hearing.type === 'draft_dropped') dropDraft();
    if (hearing.type === 'turn') onSpokenTurn(hearing);
    if (hearing.type === 'failed') {
      parts.log.warn({ err: hearing.error }, `Listening failed. ${hearing.error.message}`);
      // An error would end the reply for the client, so one that is playing is left alone.
      if (!replying()) client.send(errorEvent(hearing.error));
    }
    if (hearing.type !== 'draft' && hearing.type !== 'draft_dropped') yieldFloor(hearing.type === 'sound');
  }

  const listener =
    parts.ears &&
    createListener({
      ...parts.ears,
      watchful: () => replying() && !turn?.confirmation(),
      herWords: (from, to) => [previous, turn].flatMap((one) => one?.clock.saidBetween(from, to) || []).join(' '),
      onHearing,
    });

  const announcer = startAnnouncer({
    ...parts,
    isQuiet: () => !replying() && !ownerSpeaking,
    say: (announcement) => commit(announce(parts, announcement, { client, chatId: nextChatId(), quiet }), false),
  });

  function stop(): void {
    dropDraft();
    turn?.interrupt();
    amendable = false;
  }

  function onChat({ id, name }: Chat): void {
    client.send({ type: 'session', session_id: id, name });
  }
  liveChat.events.on('left', stop).on('changed', onChat);

  return {
    hear(bytes) {
      if (!muted) listener?.hear(bytes);
    },
    mute(on) {
      muted = on;
      if (on) listener?.flush();
    },
    command(text) {
      const open = turn?.confirmation();
      const answer = open && yesOrNo(text);
      if (open && answer !== undefined) return open.answer(answer, false);
      stop();
      commit(prepare(text), false);
    },
    confirm(requestId, approve) {
      const open = turn?.confirmation();
      if (open?.id === requestId) open.answer(approve, true);
      return open?.id === requestId;
    },
    nudge: announcer.nudge,
    close() {
      announcer.stop();
      liveChat.events.off('left', stop).off('changed', onChat);
      listener?.close();
      stop();
      return settled;
    },
  };
}
