import { setTimeout as sleep } from 'node:timers/promises';
import pidtree from 'pidtree';
import type { Run } from '../../src/protocol/runs.ts';
import type { Node } from './node.ts';
import type { Fault, Stage } from './stage.ts';
import { until } from './until.ts';

/** Longer than a lease. */
const ASLEEP_MS = 25_000;

/** Runs `strike` while Beckon is waiting for the action's reply. */
async function insideAction<Result>({ outside }: Stage, strike: () => Promise<Result>): Promise<Result> {
  const held = Promise.withResolvers<void>();
  let called = false;
  outside.hooks.action = () => {
    called = true;
    return held.promise;
  };
  await until('the action was called', () => called);
  outside.hooks.action = undefined;
  const struck = strike();
  setTimeout(held.resolve, 300);
  return struck;
}

/** Holds back the model's next call of the action for an ordered signal, and names the node that is waiting for it. */
async function holdOrderedRun(stage: Stage): Promise<{ node: Node; release(): void; takenOver(): Promise<unknown> }> {
  const { outside, nodes, door, shop, sent } = stage;
  const held = Promise.withResolvers<undefined>();
  let found: { mark: string; name: string } | undefined;
  outside.hooks.model = (mark, name) => {
    if (found || !/^<ordered.* act>$/.test(mark) || outside.seen.actions.includes(mark)) return undefined;
    found = { mark, name };
    return held.promise;
  };
  const { mark, name } = await until('an ordered signal ran', () => found);
  const runId = await until(`${mark} was answered`, () => sent.signals.findLast((one) => one.mark === mark)?.runId);
  const isOver = async (): Promise<unknown> =>
    (await door.insist<Run>({ method: 'GET', path: `${shop.path}/runs/${runId}` })).body.finished_at;
  return {
    node: nodes.find((node) => node.name === name) as Node,
    release: () => held.resolve(undefined),
    takenOver: () => until(`another node finished ${mark}`, isOver, 200),
  };
}

export const kills: Fault = {
  name: 'kill',
  title: '`kill -9` of the only node',
  nodes: { sqlite: 1, postgres: 1 },
  short: ['sqlite'],
  excuses: { cutShort: true },
  async inflict(stage) {
    const { nodes, dice, short } = stage;
    const kill = (): Promise<unknown> => nodes[0].stop('SIGKILL');
    for (let round = 0; round < (short ? 3 : 100); round++) {
      await stage.progress(1);
      await sleep(dice.between(0, 600));
      await (round % 10 === 0 ? insideAction(stage, kill) : kill());
      await nodes[0].start();
    }
  },
};

export const killOneOfThree: Fault = {
  name: 'kill-one',
  title: '`kill -9` of one node of three',
  nodes: { postgres: 3 },
  short: ['postgres'],
  excuses: { cutShort: true },
  async inflict(stage) {
    for (let left = stage.short ? 1 : 2; left--; ) {
      const { node, takenOver } = await holdOrderedRun(stage);
      await node.stop('SIGKILL');
      await takenOver();
      if (left) await node.start();
    }
  },
};

export const freeze: Fault = {
  name: 'freeze',
  title: 'A node frozen past its leases, then woken',
  nodes: { sqlite: 1, postgres: 3 },
  short: ['postgres'],
  excuses: { cutShort: true },
  async inflict(stage) {
    const { node, release, takenOver } = await holdOrderedRun(stage);
    const wake = node.freeze();
    // It wakes to find the model telling it to act.
    release();
    await (stage.postgres ? takenOver() : sleep(ASLEEP_MS));
    wake();
  },
};

export const sigterm: Fault = {
  name: 'sigterm',
  title: 'SIGTERM',
  nodes: { sqlite: 1, postgres: 1 },
  short: ['sqlite'],
  excuses: {},
  // Enough for a slow machine.
  env: { BECKON_DRAIN_SECONDS: '25' },
  async inflict(stage) {
    const [node] = stage.nodes;
    for (let round = 0; round < (stage.short ? 1 : 8); round++) {
      await stage.progress(Math.ceil(stage.dice.between(1, 10)));
      const code = await insideAction(stage, () => node.stop('SIGTERM'));
      if (code !== 0) throw new Error(`Beckon left with the code ${code} after SIGTERM.`);
      await node.start();
    }
  },
};

export const killInference: Fault = {
  name: 'inference',
  title: '`kill -9` of the inference process',
  nodes: { sqlite: 1, postgres: 1 },
  short: [],
  // So small a model hands visitors over for reasons of its own.
  excuses: { handover: true },
  embedded: true,
  async inflict({ nodes, door, shop, dice }) {
    const runs = (status: string): Promise<Run[]> =>
      door.list<Run>(`${shop.path}/runs`).then((all) => all.filter((run) => run.status === status));
    for (let round = 0; round < 3; round++) {
      // Done runs show that the last process has been replaced, and has loaded.
      const before = (await runs('done')).length;
      await until('the model answered', async () => (await runs('done')).length > before, 200);
      await until('a run was under way', async () => (await runs('running')).length > 0, 100);
      await sleep(dice.between(0, 200));
      const children = await pidtree(nodes[0].pid());
      if (!children.length) throw new Error('There was no inference process to kill.');
      for (const pid of children) process.kill(pid, 'SIGKILL');
    }
  },
};
