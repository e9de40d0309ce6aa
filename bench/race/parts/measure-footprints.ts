import { measureUsage } from '../../measure-usage.ts';
import { warmUp } from '../../voice/warm-up.ts';
import { SETUPS } from '../setups.ts';
import type { Part } from './part.ts';

const ROUNDS = 3;
const TURNS = 3;
const SOON_MS = 3000;
const SETTLED_MS = 20_000;

/** Memory and start-up with the same models. It runs before any other contender, which would share its pages. */
export const measureFootprints: Part = async ({ clips, setups, save }) => {
  const rivals = setups.filter((setup) => setup === 'beckon-kokoro' || setup === 'yumii');
  // This untimed start also converts whatever a first start must, and reads the models into the disk's cache.
  await Promise.all(
    rivals.map(async (setup) => {
      const contender = await SETUPS[setup].launch();
      await warmUp(contender, clips, TURNS);
      const soon = await measureUsage(contender.pid, SOON_MS);
      save('memory', { setup, soon, settled: await measureUsage(contender.pid, SETTLED_MS - SOON_MS) });
      await contender.stop();
    }),
  );
  for (let round = 1; round <= ROUNDS; round++) {
    for (const setup of rivals) {
      const contender = await SETUPS[setup].launch();
      save('start', { setup, round, readyMs: contender.readyMs });
      await contender.stop();
    }
  }
};
