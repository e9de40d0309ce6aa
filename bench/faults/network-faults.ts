import type { Trouble } from './misbehave.ts';
import type { Fault } from './stage.ts';
import { until } from './until.ts';

const TROUBLES: Trouble[] = ['reset', 'error', 'break', 'trickle', 'hang', 'stall'];

export const badReceiver: Fault = {
  name: 'receiver',
  title: 'A receiver that hangs, resets or trickles',
  nodes: { sqlite: 1, postgres: 2 },
  short: ['sqlite'],
  excuses: { receiver: true },
  async inflict({ outside, dice, short }) {
    // These fail all four attempts, which takes over half a minute.
    const doomed = new Set<string>();
    let left = TROUBLES.length * (short ? 1 : 40);
    outside.hooks.event = (id) => {
      if (doomed.has(id)) return dice.pick(['reset', 'error', 'hang', 'stall'] as const);
      if (short && outside.seen.events.some((event) => event.id === id)) return undefined;
      if (!left || dice.chance(0.6)) return undefined;
      const trouble = TROUBLES[--left % TROUBLES.length];
      if (!short && trouble === 'reset' && doomed.size < 10) doomed.add(id);
      return trouble;
    };
    await until('the receiver had done its worst', () => left === 0);
  },
};

export const badProvider: Fault = {
  name: 'provider',
  title: 'A provider that hangs, resets or trickles',
  nodes: { sqlite: 1, postgres: 2 },
  short: [],
  excuses: { provider: true, handover: true },
  env: { BECKON_RUN_SECONDS: '8' },
  async inflict({ outside, dice }) {
    let left = TROUBLES.length * 6;
    // What hangs is never let go: Beckon has to give it up.
    outside.hooks.model = () => (left && dice.chance(0.15) ? TROUBLES[--left % TROUBLES.length] : undefined);
    await until('the provider had done its worst', () => left === 0);
  },
};
