import { setTimeout as sleep } from 'node:timers/promises';
import type { Clip } from './clips.ts';
import { connectMicrophone, HURRY, type Pace } from './connect-microphone.ts';
import type { Contender } from './contender.ts';
import { describeTurn, type Turn } from './describe-turn.ts';
import { followReplies } from './follow-replies.ts';
import { lostWords } from './lost-words.ts';
import { FRAME_MS, LEAD_MS } from './microphone.ts';

/** Longer than any contender waits for more speech. After it, one that is idle has nothing more to say. */
const PATIENCE_MS = 3600;
/** By now the last words have interrupted any reply that began without them. */
const STANDS_MS = 700;
/** When a transcript comes late, Pipecat interrupts, and then waits this long at most for another. */
const LATE_WAIT_MS = 1000;
const STUCK_MS = 60_000;
/** Of the quiet before the speech, only this much is waited out. */
const BEFORE_SPEECH_MS = 100;

/** How far a turn is followed: until the model is asked (untimed), the first sound, or the end of the reply. */
export type Until = 'request' | 'sound' | 'end';

/** Speaks one clip in a new chat, in real time, and times what comes back. The contender is idle again afterwards. */
export async function playTurn(contender: Contender, clip: Clip, until: Until = 'sound'): Promise<Turn> {
  const { url, model, streaming } = contender;
  model.script(clip.reply);
  const replies = followReplies();
  let interruptedAt = 0;
  const connection = await connectMicrophone(url, streaming, (event, at) => {
    replies.onEvent(event, at);
    if (event.type === 'audio_start') model.vary();
    if (event.type === 'interrupt') interruptedAt = at;
  });
  const isTimed = until !== 'request';
  const headStartMs = LEAD_MS + clip.speechStartMs - BEFORE_SPEECH_MS;
  const endMs = LEAD_MS + clip.speechEndMs;
  const pace: Pace = { headStartMs, hurryMs: isTimed ? undefined : [endMs, endMs + PATIENCE_MS] };
  const speechEndAt = connection.startedAt - headStartMs + endMs;
  const describe = (): Turn => describeTurn(clip, speechEndAt, replies, model.calls);

  function isUnderWay(): boolean {
    const reply = replies.all.at(-1);
    if (!reply || reply.ending) return false;
    if (!isTimed) return model.calls.length === 0;
    return until === 'end' || reply.playback?.audibleAt === undefined;
  }

  /** A slow contender may be answering the first half while it transcribes the second. */
  function answersAll(): boolean {
    const reply = replies.all.at(-1);
    if (!reply || reply.ending === 'interrupt' || reply.closedAt < speechEndAt) return false;
    return !isTimed || lostWords(clip.text, describe().heard).length === 0;
  }

  let isOver = false;
  async function watch(): Promise<void> {
    for (; !isOver && performance.now() < speechEndAt + STUCK_MS; await sleep(FRAME_MS)) {
      const sinceMs = (performance.now() - speechEndAt) * (isTimed ? 1 : HURRY);
      if (sinceMs < STANDS_MS || isUnderWay()) continue;
      if (answersAll()) return;
      if (sinceMs < PATIENCE_MS) continue;
      const before = replies.all.length;
      await contender.fallIdle();
      if (replies.all.length === before && performance.now() > interruptedAt + LATE_WAIT_MS) return;
    }
  }

  const end = (): boolean => (isOver = true);
  const streamed = connection.stream(clip.audio, () => isOver, pace).catch(({ message }: Error) => message);
  const [failure] = await Promise.all([streamed.finally(end), watch().finally(end)]);
  const turn = describe();
  if (!isTimed) turn.timeline = undefined;
  const last = replies.all.at(-1);
  if (until === 'end' && last?.ending === 'audio_end') turn.gapsMs = last.playback?.gapsMs;
  await contender.cutOff?.();
  await contender.fallIdle();
  return failure ? { ...turn, failure } : turn;
}
