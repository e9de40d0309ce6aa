import { measureUsage } from '../../measure-usage.ts';
import { warmUp } from '../../voice/warm-up.ts';
import { SETUPS } from '../setups.ts';
import type { Part } from './part.ts';

const ROUNDS = 3;
const TURNS = 3;
const IDLE_MS = 3000;

/** Start-up and memory with the same models. It runs before any other contender, which would share its pages. */
export const measureFootprints: Part = async ({ clips, setups, save }) => {
  for (let round = 1; round <= ROUNDS; round++) {
    for (const setup of setups.filter((one) => one === 'beckon-kokoro' || one === 'yumii')) {
      const contender = await SETUPS[setup].launch();
      save('start', { setup, round, readyMs: contender.readyMs });
      if (round === ROUNDS) {
        await warmUp(contender, clips, TURNS);
        save('memory', { setup, ...(await measureUsage(contender.pid, IDLE_MS)) });
      }
      await contender.stop();
    }
  }
};
