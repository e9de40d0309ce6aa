import type { Announcement } from '../protocol/notifications.ts';
import { createPlayedSound, type PlayedSound } from '../voice/listening/played-sound.ts';
import type { Words } from '../voice/listening/utterance.ts';
import { announce } from './announce.ts';
import type { Client } from './client.ts';
import { createErrands, type Errands } from './errands.ts';
import type { LiveChat } from './live-chat.ts';
import type { ReplyTimes } from './reply-times.ts';
import { createScreen, type Screen } from './screen.ts';
import { startTurn, type Turn, type TurnParts, type TurnSetup } from './turn.ts';

export interface TurnsParts extends TurnParts {
  liveChat: LiveChat;
  /** Counts the model calls begun before a spoken turn was over, and those thrown away. */
  speculation: { started: number; wasted: number };
  replyTimes: ReplyTimes;
  /** Has the model read the chat so far, ahead of the next turn. */
  warm(): void;
}

/** One connection's turns, of which one at most is in progress. */
export interface Turns {
  readonly played: PlayedSound;
  readonly errands: Errands;
  readonly screen: Screen;
  /** The turn in progress. */
  current(): Turn | undefined;
  /** When the last turn ended. */
  idleSince(): number;
  /** What she was saying between two times. Nothing when she was not replying at all. */
  saidBetween(from: number, to: number): string | undefined;
  /** Whether these words are the rest of the last turn, which a pause made end too early. */
  continues(words: Words): boolean;
  /** The silence that the owner has lately needed in mid-sentence. It fades with each turn that is whole. */
  pauseMs(): number;
  /** Starts on a reply to words that are probably a whole turn. */
  draft(words: Words): void;
  dropDraft(): void;
  spoken(words: Words): void;
  typed(text: string): void;
  announce(announcement: Announcement): void;
  /** While on, a reply that has not yet made a sound waits a little. */
  hold(on: boolean): void;
  /** Ends whatever is in progress. Resolves when the chat holds what was heard. */
  stop(): Promise<void>;
}

/** Words that follow a turn this soon are the rest of it… */
const SAME_BREATH_MS = 1500;
/** …unless she had by then finished, or been speaking for long enough to be answered. */
const REACTION_MS = 580;
/** The same by the clock, which goes on while a microphone is muted or others talk. It allows for late frames. */
const SAME_MOMENT_MS = 2 * SAME_BREATH_MS;
const MAX_HOLD_MS = 1500;
const PAUSE = { marginMs: 100, longestMs: 1000, fading: 0.8 };

/** `after` resolves when the connection before this one has left the chat as it should be. */
export function createTurns(parts: TurnsParts, client: Client, after: Promise<void>): Turns {
  const played = createPlayedSound();
  const errands = createErrands();
  const screen = createScreen(client);
  let latest: Turn | undefined;
  /** The one before it that made a sound, whose echo may still be on its way. */
  let previous: Turn | undefined;
  let draft: Turn | undefined;
  let amendableUntil = 0;
  let pauseMs = 0;
  let settled = after;
  let idleSince = Number.NEGATIVE_INFINITY;
  let explainedSilence = false;
  let held: PromiseWithResolvers<void> | undefined;

  const current = (): Turn | undefined => (latest?.isOver() ? undefined : latest);

  function setting(): Pick<TurnSetup, 'client' | 'played' | 'chatId' | 'quiet' | 'screen'> {
    const chatId = settled.then(async () => (await parts.liveChat.get()).id);
    async function quiet(): Promise<void> {
      if (held) await Promise.race([held.promise, new Promise((resolve) => setTimeout(resolve, MAX_HOLD_MS))]);
    }
    return { client, played, chatId, quiet, screen: screen.capture() };
  }

  function mustExplainSilence(): boolean {
    const first = !explainedSilence;
    explainedSilence = true;
    return first;
  }

  function continues({ startedAt, afterMs }: Words): boolean {
    if (startedAt >= amendableUntil || afterMs > SAME_BREATH_MS || !latest?.replaceable()) return false;
    const herStart = latest.clock.startedAt();
    return herStart === undefined || startedAt < Math.min(herStart + REACTION_MS, latest.clock.endsAt());
  }

  function replyTo(words: Words): Turn {
    const amends = continues(words) ? latest : undefined;
    const text = amends ? `${amends.text.replace(/[.…]+$/, '')} ${words.text}` : words.text;
    return startTurn(parts, { ...setting(), text, amends, mustExplainSilence });
  }

  function commit(next: Turn, spoken: boolean, askedAt?: number): void {
    if (latest?.clock.startedAt() !== undefined) previous = latest;
    latest = next;
    amendableUntil = spoken ? performance.now() + SAME_MOMENT_MS : 0;
    next.commit();
    settled = next.settled.then(() => {
      const soundedAt = next.clock.startedAt();
      // The owner may have answered while the chat was still being written.
      idleSince = soundedAt === undefined ? performance.now() : Math.min(performance.now(), next.clock.endsAt());
      if (askedAt !== undefined && soundedAt !== undefined) parts.replyTimes.add(soundedAt - askedAt);
      if (latest === next && !draft) parts.warm();
    });
  }

  function passOn(text: string): void {
    client.send({ type: 'transcript', text });
    commit(announce(parts, errands.answer(text), setting()), false);
  }

  function dropDraft(): void {
    if (draft) parts.speculation.wasted++;
    draft?.interrupt();
    draft = undefined;
  }

  function stop(): Promise<void> {
    dropDraft();
    latest?.interrupt();
    amendableUntil = 0;
    return settled;
  }

  return {
    played,
    errands,
    screen,
    current,
    idleSince: () => idleSince,
    saidBetween(from, to) {
      const said = [previous, latest].flatMap((turn) => turn?.clock.saidBetween(from, to) || []).join(' ');
      return said || current() ? said : undefined;
    },
    continues,
    pauseMs: () => pauseMs,
    draft(words) {
      if (current() || errands.awaitsAnswer()) return;
      parts.speculation.started++;
      draft = replyTo(words);
    },
    dropDraft,
    spoken(words) {
      pauseMs = continues(words) ? Math.min(PAUSE.longestMs, words.afterMs + PAUSE.marginMs) : pauseMs * PAUSE.fading;
      latest?.interrupt(words.startedAt);
      if (errands.awaitsAnswer()) passOn(words.text);
      else commit(draft ?? replyTo(words), true, words.endedAt);
      draft = undefined;
    },
    typed(text) {
      void stop();
      if (errands.awaitsAnswer()) passOn(text);
      else commit(startTurn(parts, { ...setting(), text, mustExplainSilence }), false, performance.now());
    },
    announce: (announcement) => commit(announce(parts, announcement, setting()), false),
    hold(on) {
      if (!on) held?.resolve();
      held = on ? (held ?? Promise.withResolvers()) : undefined;
    },
    stop,
  };
}
