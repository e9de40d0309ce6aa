import type { Clip } from './clips.ts';
import { connectMicrophone } from './connect-microphone.ts';
import type { Contender } from './contender.ts';
import { followReplies } from './follow-replies.ts';

/** Milliseconds after the first sample of speech. Each is missing when it never came. */
export interface BargeIn {
  file: string;
  duck?: number;
  interrupt?: number;
}

/** Speaks a clip over the reply to a typed message, `afterMs` after sending that. */
export async function bargeIn(contender: Contender, clip: Clip, afterMs: number): Promise<BargeIn> {
  contender.model.script(clip.reply);
  const replies = followReplies();
  const result: BargeIn = { file: clip.file };
  const connection = await connectMicrophone(contender.url, true, (event, at) => {
    replies.onEvent(event, at);
    if (event.type === 'duck' && event.on) result.duck ??= at - onsetAt;
    if (event.type === 'interrupt') result.interrupt ??= at - onsetAt;
  });
  const [onsetAt = 0, endAt = 0] = [clip.speechStartMs, clip.speechEndMs].map(
    (ms) => connection.startedAt + afterMs + ms,
  );
  connection.type('Tell me something.');
  const isDone = (): boolean => result.interrupt !== undefined || performance.now() > endAt + 1000;
  await connection.stream(clip.audio, isDone, { leadMs: afterMs });
  await contender.fallIdle();
  // With no reply to speak over, there was nothing to measure.
  return Number(replies.all[0]?.playback?.audibleAt) < onsetAt ? result : { file: clip.file };
}
