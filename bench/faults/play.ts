import type { RunCounts } from '../../src/protocol/runs.ts';
import { modelsDir } from '../../test/support/folders.ts';
import { audit, type Finding } from './audit.ts';
import { type DatabaseKind, startCluster, Unstageable } from './cluster.ts';
import { createDice } from './dice.ts';
import { ask, createDoor } from './door.ts';
import type { Evidence, Sent } from './evidence.ts';
import { startOutside } from './outside.ts';
import { readStored } from './read-stored.ts';
import { keepEnabled, openShop } from './shop.ts';
import type { Fault, Stage } from './stage.ts';
import { type Pace, startTraffic } from './traffic.ts';
import { until } from './until.ts';

export interface Play {
  fault: Fault;
  database: DatabaseKind;
  seed: string;
  short: boolean;
}

export interface Outcome {
  evidence: Evidence;
  findings: Finding[];
  /** What the nodes printed. */
  output: string;
}

const PACES = {
  full: { gapMs: 150, acting: 0.3, ahead: 12 },
  short: { gapMs: 300, acting: 0.4, ahead: 2 },
  embedded: { gapMs: 8000, acting: 0, ahead: 1 },
} satisfies Record<string, Pace>;

function settingsFor({ fault, short }: Play, target: string): Record<string, string> {
  const model: Record<string, string> = fault.embedded
    ? { BECKON_LLM_PROVIDER: 'Local', BECKON_LOCAL_MODEL: 'smollm2-360m' }
    : { BECKON_LLM_PROVIDER: 'Custom', BECKON_CUSTOM_BASE_URL: `http://${target}/v1`, BECKON_CUSTOM_MODEL: 'scripted' };
  return {
    ...model,
    BECKON_MODELS_DIR: modelsDir,
    BECKON_PRIVATE_TARGETS: target,
    ...(short && fault.excuses.cutShort && { BECKON_LEASE_SECONDS: '8' }),
    ...fault.env,
  };
}

async function isSettled({ door, shop }: Stage): Promise<boolean> {
  const get = async <Body>(path: string): Promise<Body> =>
    (await door.insist<Body>({ method: 'GET', path: shop.path + path })).body;
  const { open } = await get<RunCounts>('/run-counts');
  if (open.queued + open.running + open.waiting > 0) return false;
  return (await get<{ items: unknown[] }>('/deliveries?status=pending&limit=1')).items.length === 0;
}

async function perform(play: Play, defer: (cleanup: () => unknown) => void): Promise<Outcome> {
  const { fault, database, seed, short } = play;
  const dice = createDice(`${seed} ${fault.name}`);
  const sent: Sent = { signals: [], visits: [], refusals: 0, wrongAnswers: [] };
  const note = (what: string): void => void sent.wrongAnswers.push(what);
  const outside = await startOutside(dice.of('outside'));
  defer(outside.close);
  const env = settingsFor(play, outside.target);
  const layout = { database, nodes: fault.nodes[database] ?? 1, smallDisk: Boolean(fault.smallDisk) && !short, env };
  const cluster = await startCluster(layout, defer, note);
  const { nodes } = cluster;

  const closing = new AbortController();
  defer(() => closing.abort());
  const keyCall = { path: '/v1/dashboard/keys', body: { name: 'faults', role: 'admin' } };
  const { key } = (await ask<{ key: string }>(nodes[0].ownerUrl as string, keyCall)).body;
  const door = createDoor({ nodes, key, dice: dice.of('door'), closed: closing.signal }, ({ path }, answer) => {
    // The audit judges the run behind a 502. A 408 is a request that a frozen node had left unread, and a 409 a
    // trigger that its failures have paused.
    const excused = [408, 502].includes(answer.status) || (answer.status === 409 && fault.excuses.provider);
    if (answer.status === 503) sent.refusals++;
    else if (!excused) note(`${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
  });
  const shop = await openShop(door, outside.target, !fault.embedded);

  if (fault.excuses.provider) keepEnabled(door, shop).catch(() => {});

  const acknowledged = (): number => sent.signals.filter(({ runId }) => runId).length;
  async function progress(signals: number): Promise<void> {
    const goal = acknowledged() + signals;
    await until('signals were acknowledged', () => acknowledged() >= goal);
  }
  const stage: Stage = { ...cluster, short, dice, door, shop, outside, sent, progress };
  const stopTraffic = startTraffic(
    door,
    shop,
    sent,
    dice,
    PACES[fault.embedded ? 'embedded' : short ? 'short' : 'full'],
  );
  defer(() => void stopTraffic());
  try {
    await progress(2);
    await fault.inflict(stage);
    await progress(fault.embedded || short ? 4 : 15);
    let answered = false;
    void stopTraffic().then(() => {
      answered = true;
    });
    await until('every sender had its answer', () => answered);
    await until('all work was finished', () => isSettled(stage), 250);
  } catch (error) {
    if (error instanceof Unstageable) throw error;
    note((error as Error).message);
    void stopTraffic();
    // The audit needs a node to ask.
    if (!nodes.some(({ url }) => url)) await nodes[0].stop('SIGKILL').then(nodes[0].start);
  }
  // Senders may still be at it after a failure, and what they add from now on cannot be judged.
  const known = structuredClone({ sent, seen: outside.seen });
  const evidence = { ...known, stored: await readStored(door, shop), excuses: fault.excuses };
  return { evidence, findings: audit(evidence), output: nodes.map((node) => node.output()).join('') };
}

/** Stages one fault on one database, and audits what is left. It leaves nothing behind, even on Ctrl-C. */
export async function play(what: Play): Promise<Outcome> {
  const cleanups: (() => unknown)[] = [];
  function onExit(): void {
    for (const cleanup of cleanups) cleanup();
  }
  process.once('exit', onExit);
  try {
    return await perform(what, (cleanup) => cleanups.unshift(cleanup));
  } finally {
    for (const cleanup of cleanups) await cleanup();
    process.off('exit', onExit);
  }
}
