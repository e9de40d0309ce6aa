import { evenly, inGroups } from '../../voice/clips.ts';
import type { Contender } from '../../voice/contender.ts';
import { playTurn } from '../../voice/play-turn.ts';
import { attempt } from '../results.ts';
import { SETUPS } from '../setups.ts';
import type { Part } from './part.ts';

const BLOCK = 9;
const SUBSET = 20;
const HEARD_OUT = 3;

/** Sentences and paused sentences, a block at a time. A different set-up goes first in each block. */
export const timeTurns: Part = async ({ clips, setups, field, save }) => {
  const spoken = inGroups(clips, 'sentences', 'pauses');
  const subset = evenly(inGroups(clips, 'sentences'), SUBSET);
  const heardOut = evenly(subset, HEARD_OUT);
  for (let block = 0; block * BLOCK < spoken.length; block++) {
    console.error(`  clip ${block * BLOCK + 1} of ${spoken.length}`);
    const first = block % setups.length;
    for (const setup of [...setups.slice(first), ...setups.slice(0, first)]) {
      const own = spoken
        .slice(block * BLOCK, (block + 1) * BLOCK)
        .filter((clip) => SETUPS[setup].playsAll || subset.includes(clip));
      if (own.length === 0) continue;
      const play = async (contender: Contender): Promise<void> => {
        for (const clip of own) {
          const hearOut = heardOut.includes(clip) && setup !== 'beckon-plain';
          save('turn', { setup, ...(await playTurn(contender, clip, hearOut ? 'end' : 'sound')) });
        }
      };
      await attempt(save, `${setup}, block ${block + 1}`, () => field.use(setup, play));
    }
  }
};
