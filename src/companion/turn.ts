import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { PendingCall } from '../agent/agent-loop.ts';
import type { Slot } from '../models/slot.ts';
import type { Synthesizer } from '../models/speech.ts';
import type { RevealedSecret, ServerEvent } from '../protocol/frames.ts';
import type { Settings } from '../settings/settings.ts';
import type { PlayedSound } from '../voice/listening/played-sound.ts';
import type { PlaybackClock } from '../voice/speaking/playback-clock.ts';
import { createAsides } from './asides.ts';
import type { Client } from './client.ts';
import { askConfirmation, type Confirmation } from './confirmation.ts';
import { errorEvent } from './error-event.ts';
import { type Exchange, type ExchangeParts, startExchange } from './exchange.ts';
import { createSpokenReply } from './spoken-reply.ts';

export interface TurnParts extends ExchangeParts {
  voice: Slot<Synthesizer> | undefined;
  settings: Settings;
  log: Logger;
}

export interface TurnSetup {
  client: Client;
  played: PlayedSound;
  text: string;
  /** The chat, once the turn before has left its history as it should be. */
  chatId: Promise<string>;
  /** An earlier turn that these words complete, and so replace. */
  amends?: Turn;
  screen?: () => Promise<string>;
  /** Resolves when the owner is not in the middle of a sound. */
  quiet(): Promise<void>;
  /** True the first time only: the owner has not yet been told why some replies are silent. */
  mustExplainSilence(): boolean;
}

/** One turn of the live conversation. It starts as a draft, which leaves no trace unless it is committed. */
export interface Turn {
  readonly text: string;
  readonly clock: PlaybackClock;
  /** Resolves when the turn is over and the chat holds what was heard of it. */
  readonly settled: Promise<void>;
  commit(): void;
  /** Ends the turn now. The chat keeps what had been played by `heardUntil`. */
  interrupt(heardUntil?: number): void;
  isOver(): boolean;
  confirmation(): Confirmation | undefined;
  replaceable: Exchange['replaceable'];
}

/** Resolves when a reply may make its first sound. */
export async function mayStart(
  { client, quiet }: Pick<TurnSetup, 'client' | 'quiet'>,
  signal: AbortSignal,
): Promise<void> {
  const restMs = client.restsUntil() - performance.now();
  if (restMs > 0) await sleep(restMs, undefined, { signal });
  await quiet();
}

export function startTurn(parts: TurnParts, setup: TurnSetup): Turn {
  const { client, played, text, amends } = setup;
  const controller = new AbortController();
  const { signal } = controller;
  const committed = Promise.withResolvers<void>();
  const announced = Promise.withResolvers<void>();
  const settled = Promise.withResolvers<void>();
  const reply = createSpokenReply({
    voice: parts.voice,
    language: parts.settings.get('LANGUAGE'),
    client,
    played,
    signal,
  });
  const asides = createAsides(reply, client.streaming && parts.voice !== undefined);
  let isCommitted = false;
  let thinking = true;
  let held: ServerEvent[] | undefined = [];
  let confirmation: Confirmation | undefined;
  let exchange: Exchange | undefined;

  const emit = (event: ServerEvent): void => void (held ? held.push(event) : client.send(event));

  async function approve({ call, tool }: PendingCall): Promise<true | string> {
    signal.throwIfAborted();
    asides.say(`May I ${tool.intent?.(call.args) ?? `use ${call.name.replaceAll('_', ' ').toLowerCase()}`}?`);
    confirmation = askConfirmation(call, emit);
    const outcome = await confirmation.outcome;
    confirmation = undefined;
    return outcome;
  }

  function stopThinking(): void {
    if (thinking) emit({ type: 'thinking_end' });
    thinking = false;
  }

  async function think({ events }: Exchange): Promise<void> {
    for await (const event of events) {
      asides.stopFilling();
      // After an interruption the loop still runs out, so that a tool that has begun gets its result stored.
      if (signal.aborted) continue;
      if (event.type === 'text') {
        emit({ type: 'thinking_delta', text: event.text });
        asides.relay(event.text);
      } else if (event.type === 'reply') {
        if (event.message.calls) reply.flush();
        else reply.end();
      } else if (event.type === 'tool_start') {
        emit({ type: 'tool_status', tool: event.call.name, status: 'running' });
        asides.fillSilence();
      } else if (event.status !== 'refused') emit({ type: 'tool_status', tool: event.call.name, status: 'done' });
    }
    stopThinking();
  }

  async function announce({ stored }: Exchange): Promise<void> {
    await stored;
    client.send({ type: 'transcript', text, ...(amends && { amends: true }) });
    for (const event of [{ type: 'thinking_start' } as const, ...(held ?? [])]) client.send(event);
    held = undefined;
  }

  function end(last: ServerEvent, heardUntil: number): void {
    if (signal.aborted) return;
    confirmation?.withdraw();
    stopThinking();
    controller.abort();
    asides.stopFilling();
    if (!isCommitted) {
      committed.reject(signal.reason);
      settled.resolve();
      return;
    }
    const heard = asides.modelsShareOf(reply.clock.heardBy(heardUntil));
    emit(last);
    void announced.promise
      .then(() => exchange?.keep(heard))
      .catch((error: Error) => parts.log.debug({ err: error }, 'The end of a turn was not stored.'))
      .finally(settled.resolve);
  }

  function fail(error: unknown): void {
    if (signal.aborted) return;
    const event = errorEvent(error);
    parts.log.warn({ err: error, kind: event.kind }, event.message);
    end(event, performance.now());
  }

  async function run(): Promise<void> {
    const chatId = await setup.chatId;
    const replacing = amends?.replaceable();
    const reveal = client.streaming
      ? (secret: RevealedSecret) => client.send({ type: 'secret', ...secret })
      : undefined;
    exchange = startExchange(parts, {
      chatId,
      text,
      replacing,
      committed: committed.promise,
      signal,
      approve,
      client: { reveal, screen: setup.screen },
    });
    const thought = think(exchange);
    // A draft's failure waits until the draft is committed, since otherwise nobody asked.
    thought.catch((error) => announced.promise.then(() => isCommitted && fail(error)));
    await announce(exchange);
    announced.resolve();
    if (!client.streaming) await thought;
    const { failure, unspeakable } = await reply.play(() => mayStart(setup, signal));
    await thought;
    if (failure) throw failure;
    if (unspeakable && setup.mustExplainSilence()) {
      // A plain client has no other event that could tell it.
      if (!client.streaming) throw new Error(unspeakable);
      client.send({ type: 'notification', kind: 'unspeakable', text: unspeakable });
    }
    end({ type: 'audio_end' }, Number.POSITIVE_INFINITY);
  }

  committed.promise.catch(() => {});
  run()
    .catch(async (error: unknown) => {
      if (held) {
        // The owner's words were never stored, so nothing but the failure itself may go out.
        await committed.promise;
        held = undefined;
        thinking = false;
        if (signal.aborted) client.send(errorEvent(error));
      }
      fail(error);
    })
    .catch(() => {})
    .finally(announced.resolve);

  return {
    text,
    clock: reply.clock,
    settled: settled.promise,
    commit() {
      isCommitted = true;
      committed.resolve();
    },
    interrupt: (heardUntil = performance.now()) => end({ type: 'interrupt' }, heardUntil),
    isOver: () => signal.aborted,
    confirmation: () => confirmation,
    replaceable: () => exchange?.replaceable() ?? (exchange ? undefined : []),
  };
}
