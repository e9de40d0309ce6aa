import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault, Stage } from './stage.ts';
import { until } from './until.ts';

async function refusals({ sent }: Stage, count: number): Promise<void> {
  const goal = sent.refusals + count;
  await until('Beckon answered 503', () => sent.refusals >= goal);
}

export const databaseRestart: Fault = {
  name: 'restart',
  title: 'The database crashes or restarts',
  nodes: { postgres: 2 },
  short: ['postgres'],
  excuses: { cutShort: true },
  async inflict(stage) {
    const modes = stage.short ? (['immediate'] as const) : (['immediate', 'fast', 'immediate'] as const);
    for (const mode of modes) {
      await stage.progress(Math.ceil(stage.dice.between(5, stage.short ? 10 : 40)));
      await stage.postgres?.stop(mode);
      await refusals(stage, 3);
      await sleep(stage.dice.between(0, 2000));
      await stage.postgres?.start();
    }
  },
};

export const fullDisk: Fault = {
  name: 'disk',
  title: 'A full disk',
  nodes: { sqlite: 1, postgres: 1 },
  short: ['sqlite'],
  excuses: { cutShort: true },
  smallDisk: true,
  async inflict(stage) {
    const [node] = stage.nodes;
    // First it must recover by itself. Then it is killed, so that what it held only in memory would be lost.
    for (const killed of [false, true]) {
      await stage.progress(10);
      const free = stage.fillDisk();
      await refusals(stage, stage.short ? 5 : 50);
      if (killed) await node.stop('SIGKILL');
      free();
      if (killed) await node.start();
    }
  },
};
