import { setTimeout } from 'node:timers/promises';
import type { Slot } from '../models/slot.ts';
import type { Synthesizer } from '../models/speech.ts';
import { createChannel } from '../voice/channel.ts';
import type { PlayedSound } from '../voice/listening/played-sound.ts';
import { expressionOf } from '../voice/speaking/expression-of.ts';
import { createPlaybackClock, type PlaybackClock } from '../voice/speaking/playback-clock.ts';
import { FLUSH, type Speech, speak } from '../voice/speaking/speak.ts';
import type { Client } from './client.ts';

interface Played {
  failure?: Error;
  /** Why some of the reply was shown and not spoken. */
  unspeakable?: string;
}

export interface SpokenReply {
  clock: PlaybackClock;
  say(text: string): void;
  /** Says what is buffered without waiting for the rest of its sentence. */
  flush(): void;
  /** There is no more text. */
  end(): void;
  /**
   * Sends the reply, which has been made in the meantime, and resolves when the client has played it.
   * `mayStart` is awaited just before the first sound. Resolves to what went wrong with the voice, if anything did.
   */
  play(mayStart: () => Promise<void>): Promise<Played>;
}

interface Setup {
  /** Missing when Beckon runs without a voice. */
  voice: Slot<Synthesizer> | undefined;
  language: string;
  client: Client;
  /** Is told of every sound that goes out. */
  played: PlayedSound;
  signal: AbortSignal;
}

const NO_VOICE: Synthesizer = { sampleRate: 22_050, canSpeak: () => true, async *speak() {}, async close() {} };
/** Most long replies are interrupted, and audio made further ahead than this would be made for nothing. */
const MAX_AHEAD_MS = 30_000;

/** Turns a reply's text into sound as it is written, and holds the sound until it may be played. */
export function createSpokenReply({ voice, language, client, played, signal }: Setup): SpokenReply {
  const clock = createPlaybackClock();
  const words = createChannel<string | typeof FLUSH>();
  const made = createChannel<Speech>();
  let written = '';
  let sampleRate = NO_VOICE.sampleRate;
  let heldMs = 0;
  let failure: Error | undefined;

  const durationOf = (pcm: Int16Array): number => (pcm.length / sampleRate) * 1000;
  const bufferedMs = (): number => heldMs + Math.max(0, clock.endsAt() - performance.now());

  /** A voice that fails falls silent for the rest of the reply, whose words are still shown. */
  function forgiving(synthesizer: Synthesizer): Synthesizer {
    async function* speakOrNot(text: string, cancel: AbortSignal, spokenIn?: string): AsyncIterable<Int16Array> {
      try {
        if (!failure) yield* synthesizer.speak(text, cancel, spokenIn);
      } catch (error) {
        cancel.throwIfAborted();
        failure = error as Error;
      }
    }
    return { ...synthesizer, speak: speakOrNot };
  }

  async function make(): Promise<void> {
    const lease = await voice?.lease(signal).catch((error: Error) => {
      failure = error;
    });
    try {
      signal.throwIfAborted();
      const synthesizer = forgiving(lease?.engine ?? NO_VOICE);
      sampleRate = synthesizer.sampleRate;
      for await (const speech of speak(words, { synthesizer, bufferedMs, signal, language })) {
        // With no voice, the pauses between phrases would be the only audio.
        if (speech.type === 'audio' && (!lease || failure)) continue;
        if (speech.type === 'audio') heldMs += durationOf(speech.pcm);
        made.push(speech);
        while (bufferedMs() > MAX_AHEAD_MS) await setTimeout(500, undefined, { signal });
      }
    } finally {
      lease?.release();
    }
  }
  make()
    .catch((error: Error) => {
      failure ??= error;
    })
    .finally(made.close);
  signal.addEventListener('abort', () => {
    words.close();
    if (clock.startedAt() !== undefined) played.cut(performance.now());
  });

  async function play(mayStart: () => Promise<void>): Promise<Played> {
    let started = false;
    let unspeakable: string | undefined;
    async function start(text: string): Promise<void> {
      started = true;
      await mayStart();
      signal.throwIfAborted();
      client.send({ type: 'audio_start', text: text.trim(), expression: expressionOf(written), sampleRate });
    }

    for await (const speech of made) {
      if (!started) await start(client.streaming && speech.type === 'phrase' ? speech.text : written);
      signal.throwIfAborted();
      if (speech.type === 'unspeakable') unspeakable = speech.reason;
      else if (speech.type === 'phrase') {
        clock.phrase(speech.text, performance.now());
        if (speech.text.trim()) client.send({ type: 'caption', text: speech.text.trim() });
      } else {
        const { buffer, byteOffset, byteLength } = speech.pcm;
        client.send({ type: 'audio_chunk', data: Buffer.from(buffer, byteOffset, byteLength).toString('base64') });
        heldMs -= durationOf(speech.pcm);
        clock.audio(durationOf(speech.pcm), speech.pause === true, performance.now());
        played.add(speech.pcm, sampleRate, clock.endsAt() - durationOf(speech.pcm));
      }
    }
    if (!started) await start(written);
    clock.finish();
    await setTimeout(Math.max(0, clock.endsAt() - performance.now()), undefined, { signal });
    return { failure, unspeakable };
  }

  return {
    clock,
    say(text) {
      written += text;
      words.push(text);
    },
    flush: () => words.push(FLUSH),
    end: words.close,
    play,
  };
}
