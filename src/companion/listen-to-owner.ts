import type { Logger } from 'pino';
import { combinedStatus } from '../models/slot.ts';
import type { Settings } from '../settings/settings.ts';
import { createListener, type Listener } from '../voice/listening/listener.ts';
import { MAX_WAIT_MS } from '../voice/listening/turn-taking.ts';
import type { Hearing, Words } from '../voice/listening/utterance.ts';
import { callsHer } from '../voice/listening/wake-name.ts';
import { wordsOf } from '../voice/listening/words-of.ts';
import type { Speech } from '../voice/open-speech.ts';
import type { Client } from './client.ts';
import { errorEvent } from './error-event.ts';
import type { Turn } from './turn.ts';
import type { Turns } from './turns.ts';
import { yesOrNo } from './yes-or-no.ts';

interface Setup {
  speech: Speech;
  turns: Turns;
  client: Client;
  settings: Settings;
  log: Logger;
}

/** In `wake` mode, words that begin this soon after hers need no name. */
const FOLLOW_UP_MS = 8000;
/** Time to take a yes back: "Yes… wait, no." */
const AFTER_YES_MS = 1000;
/** People pause after calling someone, and then say what they want. */
const AFTER_NAME_MS = 1200;
/** One who cuts in with "No," or "Wait," usually goes on. */
const AFTER_CUTTING_IN_MS = 640;
/**
 * A look at unfinished words must be over before the detector can report their end, or it would delay the final
 * transcript. Whisper manages about this much in that time; Vosk carries on from its last look.
 */
const PEEK_SPAN_MS = { local: 5000, groq: 3000, vosk: 30_000 };

/** When the owner had heard the whole of the open question. */
const askedAt = (turn: Turn): number => Math.max(turn.confirmation()?.openedAt ?? 0, turn.clock.endsAt());

/** Decides what the microphone's words mean for the conversation: a turn, an interruption, an answer, or nothing. */
export function listenToOwner({ speech, turns, client, settings, log }: Setup): Listener & { isSpeaking(): boolean } {
  let speaking = false;
  let ducked = false;
  let cutIn = false;
  let shown = '';
  let toldFault: string | null = null;

  const mode = (): string => settings.get('LISTEN_MODE');
  const showsLiveWords = (): boolean =>
    speech.recognizer() === 'vosk' || (client.streaming && speech.recognizer() === 'local');

  function isForHer(words: Words): boolean {
    if (mode() !== 'wake' || callsHer(words.text) || turns.continues(words)) return true;
    const turn = turns.current();
    if (turn && !turn.confirmation()) return false;
    const sinceMs = words.startedAt - (turn ? askedAt(turn) : turns.idleSince());
    return sinceMs >= 0 && sinceMs <= FOLLOW_UP_MS;
  }

  /** Someone may be speaking: a reply that is playing gets quieter, and one that is not waits. */
  function yieldFloor(on: boolean): void {
    turns.hold(on);
    const duck = on && turns.current() !== undefined;
    if (duck !== ducked) client.send({ type: 'duck', on: duck });
    ducked = duck;
  }

  function show(text: string): void {
    if (text !== shown && showsLiveWords()) client.send({ type: 'partial_transcript', text });
    shown = text;
  }

  function onTurn(words: Words): void {
    const turn = turns.current();
    const answer = turn?.confirmation() && yesOrNo(words.text);
    if (!turn || answer === undefined) {
      shown = '';
      turns.spoken(words);
    } else if (!answer || words.startedAt >= askedAt(turn)) {
      // A yes that overlaps her voice may be her voice, and leaves the question open.
      turn.confirmation()?.answer(answer, false);
    }
  }

  function onWords(hearing: Extract<Hearing, Words>): void {
    const turn = turns.current();
    if (hearing.type === 'draft') turns.draft(hearing);
    else if (hearing.type === 'turn') onTurn(hearing);
    // Words over an open question may be its answer, which only the whole utterance can tell.
    else if (!turn?.confirmation()) {
      cutIn ||= turn !== undefined;
      turn?.interrupt(hearing.startedAt);
      yieldFloor(false);
      show(hearing.text);
    }
  }

  function onHearing(hearing: Hearing): void {
    if ('text' in hearing && isForHer(hearing)) onWords(hearing);
    if (hearing.type === 'sound') {
      speaking = true;
      cutIn = false;
      yieldFloor(mode() !== 'wake');
    }
    if (hearing.type === 'draft_dropped') turns.dropDraft();
    if (hearing.type === 'nothing') yieldFloor(false);
    if (hearing.type === 'over') {
      speaking = false;
      turns.dropDraft();
      yieldFloor(false);
      show('');
    }
    if (hearing.type === 'failed') {
      log.warn({ err: hearing.error }, `Listening failed. ${hearing.error.message}`);
      // An error would end the reply for the client, so one that is playing is left alone.
      if (!turns.current()) client.send(errorEvent(hearing.error));
    }
  }

  function patienceMs({ text }: Words): number {
    if (mode() === 'push') return MAX_WAIT_MS;
    if (turns.current()?.confirmation() && yesOrNo(text)) return AFTER_YES_MS;
    if (wordsOf(text).length <= 3 && mode() === 'wake' && callsHer(text)) return AFTER_NAME_MS;
    return Math.max(turns.pauseMs(), cutIn && wordsOf(text).length <= 2 ? AFTER_CUTTING_IN_MS : 0);
  }

  /** A model that could not be loaded leaves her deaf, which a client that sends audio is told once. */
  function detector(): ReturnType<Speech['detector']> {
    const ready = speech.detector();
    const fault = ready ? null : combinedStatus(speech.slots).error;
    if (fault && fault !== toldFault && !turns.current()) {
      toldFault = fault;
      client.send({ type: 'error', kind: 'generic', message: fault });
    }
    return ready;
  }

  const listener = createListener({
    ...speech,
    detector,
    played: turns.played,
    herWords: turns.saidBetween,
    watchful: () => (turns.current() ? !turns.current()?.confirmation() : showsLiveWords() && mode() !== 'wake'),
    peekSpanMs: () => PEEK_SPAN_MS[speech.recognizer()],
    patienceMs,
    onHearing,
  });
  return { ...listener, isSpeaking: () => speaking };
}
