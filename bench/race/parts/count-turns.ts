import { inGroups } from '../../voice/clips.ts';
import { playTurn } from '../../voice/play-turn.ts';
import { SETUPS } from '../setups.ts';
import type { Part } from './part.ts';

/** Single words and noises. Nothing is timed here, so the contenders listen side by side. */
export const countTurns: Part = async ({ clips, setups, field, save }) => {
  const playing = setups.filter((setup) => SETUPS[setup].playsAll);
  await field.prepare(playing);
  await Promise.all(
    playing.map((setup) =>
      field.use(setup, async (contender) => {
        for (const clip of inGroups(clips, 'short', 'noise')) {
          save('turn', { setup, ...(await playTurn(contender, clip, 'request')) });
        }
      }),
    ),
  );
};
