import type { ServerEvent } from '../../src/protocol/frames.ts';
import { samplesOf } from './connect-microphone.ts';
import { createPlayback, type Playback } from './playback.ts';

export interface Reply {
  /** When the turn was closed, and the agent set about answering. */
  closedAt: number;
  audioStartAt?: number;
  playback?: Playback;
  ending?: 'audio_end' | 'interrupt';
}

export interface Replies {
  all: Reply[];
  /** Only Beckon's streaming client is told what was heard. */
  transcripts: { text: string; at: number }[];
  onEvent(event: ServerEvent, at: number): void;
}

/** Sorts a conversation's events into replies, and plays each one's sound. */
export function followReplies(): Replies {
  const all: Reply[] = [];
  const transcripts: Replies['transcripts'] = [];
  function onEvent(event: ServerEvent, at: number): void {
    if (event.type === 'thinking_start') all.push({ closedAt: at });
    if (event.type === 'transcript') {
      if (event.amends) transcripts.pop();
      transcripts.push({ text: event.text, at });
    }
    const reply = all.at(-1);
    if (!reply || reply.ending === 'interrupt') return;
    if (event.type === 'audio_start') {
      reply.audioStartAt = at;
      reply.playback = createPlayback(event.sampleRate);
    }
    if (event.type === 'audio_chunk') reply.playback?.add(samplesOf(event), at);
    if (event.type === 'audio_end' || event.type === 'interrupt') reply.ending = event.type;
  }
  return { all, transcripts, onEvent };
}
