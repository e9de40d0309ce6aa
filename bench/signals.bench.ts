// Signed signals through the real command, with fsync on and workers running against a model that answers at once.
//
//   npm run bench -- signals [--seconds N] [--backlog N]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Bot } from '../src/protocol/bots.ts';
import type { RunCounts } from '../src/protocol/runs.ts';
import { measureUsage } from './measure-usage.ts';
import { startInstantModel } from './signals/instant-model.ts';
import { CONNECTIONS, type Load, sendSignals } from './signals/send-signals.ts';
import { spread } from './spread.ts';

const { values: flags } = parseArgs({
  options: { seconds: { type: 'string', default: '4' }, backlog: { type: 'string', default: '200000' } },
});
const [duration, backlog] = [Number(flags.seconds), Number(flags.backlog)];
if (!(duration >= 1 && backlog >= 1000 && backlog <= 250_000)) {
  throw new Error('--seconds takes 1 or more, and --backlog from 1000 to 250000.');
}

/** The tests' launcher has no type annotations, so it is imported by address, out of the compiler's sight. */
const LAUNCHER = new URL('../test/support/start-beckon.ts', import.meta.url).href;
interface Launcher {
  startBeckon(options: {
    env: Record<string, string>;
  }): Promise<{ url: string; pid: number; user: string; stop(signal?: string): Promise<unknown> }>;
}

const SECRET = 'whsec_benchmark';
const bare = spawn(process.execPath, [join(import.meta.dirname, 'signals/store-nothing.ts'), SECRET]);
process.once('exit', () => bare.kill());
const storingNothing = { url: String((await once(bare.stdout, 'data'))[0]).trim(), secret: SECRET };
const { startBeckon } = (await import(LAUNCHER)) as Launcher;
const beckon = await startBeckon({
  env: {
    BECKON_LLM_PROVIDER: 'Custom',
    BECKON_CUSTOM_BASE_URL: await startInstantModel(),
    BECKON_CUSTOM_MODEL: 'instant',
    BECKON_CONTEXT_TOKENS: '200000',
  },
});
process.once('exit', () => {
  void beckon.stop('SIGKILL');
  rmSync(beckon.user, { recursive: true, force: true, maxRetries: 5 });
});

async function api<Reply>(method: string, path: string, body?: object): Promise<Reply> {
  const request = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  const response = await fetch(`${beckon.url}/v1/dashboard${path}`, request);
  if (!response.ok) throw new Error(await response.text());
  return response.json() as Promise<Reply>;
}

const bot = `/bots/${(await api<Bot>('POST', '/bots', { name: 'Bench', daily_token_budget: 1e12 })).id}`;
const newTrigger = (parallel: boolean): Promise<{ id: string; url: string; secret: string }> =>
  api('POST', `${bot}/triggers`, { task: 'Note the event.', parallel });
const pause = ({ id }: { id: string }): Promise<unknown> => api('PATCH', `${bot}/triggers/${id}`, { enabled: false });

async function runsPerSecond(during: () => Promise<unknown>): Promise<number> {
  const done = async (): Promise<number> =>
    (await api<RunCounts>('GET', `${bot}/run-counts`)).days.reduce(
      (sum, day) => sum + (day.status === 'done' ? day.count : 0),
      0,
    );
  const [before, start] = [await done(), performance.now()];
  await during();
  return Math.round((1000 * ((await done()) - before)) / (performance.now() - start));
}

async function timeOf(call: () => Promise<unknown>, times: number, restMs = 0): Promise<number[]> {
  const taken: number[] = [];
  while (taken.length < times) {
    const start = performance.now();
    await call();
    taken.push(performance.now() - start);
    await sleep(restMs);
  }
  return taken;
}

const shown = ({ perSecond, p99Ms, others }: Load): string =>
  `${Math.round(perSecond)}/s, p99 ${p99Ms} ms${others ? `, ${others} other replies` : ''}`;

console.log(
  `${CONNECTIONS} connections; ${availableParallelism()} cores of ${cpus()[0]?.model}; Node ${process.versions.node}`,
);

const deep = await newTrigger(false);
const amounts = [CONNECTIONS, ...Array<number>(4).fill(Math.floor(backlog / 4) - CONNECTIONS / 4)];
await api('PATCH', bot, { daily_token_budget: 0 });
console.log('\nA backlog of 1 KiB signals, held by the budget');
for (const amount of amounts) {
  await sendSignals(deep, 1024, { amount });
  const page = spread(await timeOf(() => api('GET', `${bot}/runs`), 100)).median.toFixed(1);
  const { queued } = (await api<RunCounts>('GET', `${bot}/run-counts`)).open;
  const { memoryMb } = await measureUsage(beckon.pid, 100);
  console.log(`  ${queued} queued: a page of the log in ${page} ms, ${Math.round(memoryMb)} MB resident`);
}
await pause(deep);
await api('PATCH', bot, { daily_token_budget: 1e12 });

// Both servers are warmed, Beckon's workers too.
const warming = await newTrigger(true);
for (const target of [warming, storingNothing]) await sendSignals(target, 1024, { duration: 2 });
await pause(warming);

for (const bytes of [1024, 262_144]) {
  const ceiling = await sendSignals(storingNothing, bytes, { duration });
  console.log(`\n${bytes / 1024} KiB bodies\n  storing nothing: ${shown(ceiling)}`);
  for (const parallel of [false, true]) {
    const trigger = await newTrigger(parallel);
    const sending = sendSignals(trigger, bytes, { duration });
    const meanwhile = await runsPerSecond(() => sending);
    const afterwards = await runsPerSecond(() => sleep(2000));
    await pause(trigger);
    const load = await sending;
    const share = Math.round((100 * load.perSecond) / ceiling.perSecond);
    console.log(`  ${parallel ? 'parallel' : 'in order'}: accepted ${shown(load)}, ${share}% of storing nothing`);
    console.log(`    completed ${meanwhile} runs/s meanwhile, and ${afterwards} runs/s afterwards`);
  }
}

const flood = sendSignals({ ...deep, secret: 'wrong' }, 1024, { duration }, '401');
const health = spread(await timeOf(() => api('GET', bot), duration * 20, 25));
console.log(`\nUnsigned flood: refused ${shown(await flood)}`);
console.log(
  `  the owner's listener answered in ${health.median.toFixed(1)} ms, and ${health.max.toFixed(1)} ms at most`,
);
await beckon.stop();
process.exit();
