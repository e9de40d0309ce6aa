import { bargeIn } from '../../voice/barge-in.ts';
import { evenly, inGroups } from '../../voice/clips.ts';
import type { Part } from './part.ts';

const CLIPS = 20;
/** From the typed message to the clip: early in the reply, and later. */
const DELAYS_MS = [600, 900, 1200, 1500];

export const timeBargeIns: Part = async ({ clips, setups, field, save }) => {
  if (!setups.includes('beckon')) return;
  await field.use('beckon', async (beckon) => {
    for (const [index, clip] of evenly(inGroups(clips, 'sentences'), CLIPS).entries()) {
      save('bargeIn', await bargeIn(beckon, clip, DELAYS_MS[index % DELAYS_MS.length] as number));
    }
  });
};
