import { setTimeout as sleep } from 'node:timers/promises';
import type { Clip } from './clips.ts';
import { connectMicrophone } from './connect-microphone.ts';
import { LEAD_MS } from './microphone.ts';
import type { PacedModel } from './paced-model.ts';
import { createPlayback, type Playback } from './playback.ts';

/** Silence after which a clip counts as not having become a turn. */
const NO_TURN_MS = 4000;
/** A reply that is not interrupted for this long was the answer to the whole clip. */
const STANDS_MS = 500;
const STUCK_MS = 90_000;
const HEALTH_EVERY_MS = 100;

/** Milliseconds after the last sample of speech. */
export interface Timeline {
  transcript?: number;
  request?: number;
  firstToken?: number;
  audioStart?: number;
  audible: number;
}

export interface Turn {
  clip: Clip;
  heard: string;
  becameTurn: boolean;
  /** Sound came before the speaker had finished. */
  early: boolean;
  /** Missing when no reply began after the speech. */
  timeline?: Timeline;
  /** Only when the reply was heard to its end. */
  gapsMs?: number[];
  healthMs: number[];
}

interface TurnSetup {
  url: string;
  model: PacedModel;
  clip: Clip;
  streaming: boolean;
  hearOut: boolean;
}

/** Speaks one clip to Beckon in real time, and times what comes back. */
export async function playTurn({ url, model, clip, streaming, hearOut }: TurnSetup): Promise<Turn> {
  model.script(clip.reply);
  const transcripts: string[] = [];
  const replies: { startedAt: number; playback: Playback; interrupted: boolean }[] = [];
  let transcriptAt: number | undefined;
  let becameTurn = false;
  let busy = false;
  let lastEventAt = 0;

  const connection = await connectMicrophone(url, streaming, (event, at) => {
    const reply = replies.at(-1);
    lastEventAt = at;
    if (event.type === 'transcript') {
      if (event.amends) transcripts.pop();
      transcripts.push(event.text);
      transcriptAt = at;
    }
    if (event.type === 'thinking_start') becameTurn = busy = true;
    if (event.type === 'audio_start') {
      replies.push({ startedAt: at, playback: createPlayback(event.sampleRate), interrupted: false });
    }
    if (event.type === 'audio_chunk') {
      reply?.playback.add(new Int16Array(new Uint8Array(Buffer.from(event.data, 'base64')).buffer), at);
    }
    if (event.type === 'interrupt' && reply) reply.interrupted = true;
    if (event.type === 'interrupt' || event.type === 'audio_end') busy = false;
  });
  const speechEndAt = connection.startedAt + LEAD_MS + clip.speechEndMs;

  function isDone(): boolean {
    const now = performance.now();
    if (now > speechEndAt + STUCK_MS) throw new Error(`The turn for ${clip.file} never ended.`);
    const reply = replies.at(-1);
    const audibleAt = reply?.interrupted ? undefined : reply?.playback.audibleAt;
    if (audibleAt === undefined) return !busy && now > Math.max(speechEndAt, lastEventAt) + NO_TURN_MS;
    if (audibleAt < speechEndAt) return now > speechEndAt + NO_TURN_MS && !(hearOut && busy);
    return hearOut ? !busy : now > audibleAt + STANDS_MS;
  }

  const healthMs: number[] = [];
  let streamed = false;
  async function probeHealth(): Promise<void> {
    for (; !streamed; await sleep(HEALTH_EVERY_MS)) {
      const start = performance.now();
      if (start < speechEndAt || clip.group === 'noise') continue;
      await (await fetch(`${url}/health`)).arrayBuffer();
      healthMs.push(performance.now() - start);
    }
  }
  await Promise.all([connection.stream(clip.audio, isDone).finally(() => (streamed = true)), probeHealth()]);

  const early = replies.some(
    ({ playback: { audibleAt }, interrupted }) => audibleAt !== undefined && (interrupted || audibleAt < speechEndAt),
  );
  const turn: Turn = { clip, heard: transcripts.join(' '), becameTurn, early, healthMs };
  const reply = replies.at(-1);
  if (!reply || reply.interrupted || reply.playback.audibleAt === undefined) return turn;
  if (hearOut) turn.gapsMs = reply.playback.gapsMs;
  if (reply.playback.audibleAt < speechEndAt) return turn;
  const call = model.calls.findLast(({ requestAt }) => requestAt < reply.startedAt);
  const since = (at?: number): number | undefined => (at === undefined ? undefined : at - speechEndAt);
  turn.timeline = {
    transcript: since(transcriptAt),
    request: since(call?.requestAt),
    firstToken: since(call?.firstTokenAt),
    audioStart: since(reply.startedAt),
    audible: reply.playback.audibleAt - speechEndAt,
  };
  return turn;
}
