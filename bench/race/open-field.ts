import type { Clip } from '../voice/clips.ts';
import type { Contender } from '../voice/contender.ts';
import { warmUp } from '../voice/warm-up.ts';
import { freeze } from './freeze.ts';
import { SETUPS, type Setup } from './setups.ts';

/** The contenders, each started and warmed up when first wanted, and frozen while it is not being measured. */
export interface Field {
  /** Starts those that are not running yet, one at a time. */
  prepare(setups: Setup[]): Promise<void>;
  use(setup: Setup, measure: (contender: Contender) => Promise<void>): Promise<void>;
  close(): Promise<void>;
}

export function openField(clips: Clip[]): Field {
  const entered = new Map<Setup, { contender: Contender; thaw(): void }>();

  async function enter(setup: Setup): Promise<{ contender: Contender; thaw(): void }> {
    const contender = await SETUPS[setup].launch();
    await warmUp(contender, clips);
    const entry = { contender, thaw: await freeze(contender.pid) };
    entered.set(setup, entry);
    return entry;
  }

  return {
    async prepare(setups) {
      for (const setup of setups) if (!entered.has(setup)) await enter(setup);
    },
    async use(setup, measure) {
      const entry = entered.get(setup) ?? (await enter(setup));
      entry.thaw();
      // Timers that came due meanwhile go first.
      await entry.contender.fallIdle();
      await measure(entry.contender);
      entry.thaw = await freeze(entry.contender.pid);
    },
    async close() {
      for (const { thaw } of entered.values()) thaw();
      await Promise.all([...entered.values()].map(({ contender }) => contender.stop()));
    },
  };
}
