import { type Clip, inGroups } from './clips.ts';
import type { Contender } from './contender.ts';
import { playTurn } from './play-turn.ts';
import { DISTINCT_REPLIES, replyFor } from './replies.ts';

const SPARE_REPLIES = 3;

/** Has up to three short sentences answered, with replies that no timed turn gets. A third is heard out. */
export async function warmUp(contender: Contender, clips: Clip[], turns = 1): Promise<void> {
  const shortest = inGroups(clips, 'sentences').toSorted((a, b) => a.speechEndMs - b.speechEndMs);
  let answered = 0;
  for (const clip of shortest) {
    const reply = replyFor(DISTINCT_REPLIES - SPARE_REPLIES + answered);
    if ((await playTurn(contender, { ...clip, reply }, answered === 2 ? 'end' : 'sound')).timeline) answered++;
    if (answered === turns) return;
  }
  if (answered === 0) throw new Error(`${contender.url} answers none of the sentences.`);
}
