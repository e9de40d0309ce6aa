// Signed signals through the real command, with fsync on and workers running against a model that answers at once.
//
//   npm run bench -- signals [--seconds N] [--backlog N]
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { RunCounts } from '../src/protocol/runs.ts';
import { describeMachine } from './describe-machine.ts';
import { launchBeckon } from './launch-beckon.ts';
import { measureUsage } from './measure-usage.ts';
import { startInstantModel } from './signals/instant-model.ts';
import { NO_BUDGET_LIMIT, openSignalBot } from './signals/open-signal-bot.ts';
import { CONNECTIONS, type Load, sendSignals } from './signals/send-signals.ts';
import { spread } from './spread.ts';
import { freePort, startProcess } from './start-process.ts';
import { usingModel } from './voice/contender.ts';

const { values: flags } = parseArgs({
  options: { seconds: { type: 'string', default: '4' }, backlog: { type: 'string', default: '200000' } },
});
const [duration, backlog] = [Number(flags.seconds), Number(flags.backlog)];
if (!(duration >= 1 && backlog >= 1000 && backlog <= 250_000)) {
  throw new Error('--seconds takes 1 or more, and --backlog from 1000 to 250000.');
}

const [secret, port] = ['whsec_benchmark', await freePort()];
const bare = await startProcess(
  [process.execPath, join(import.meta.dirname, 'signals/store-nothing.ts'), secret, String(port)],
  process.env,
  () =>
    fetch(`http://127.0.0.1:${port}/health`).then(
      ({ url }) => new URL(url).origin,
      () => undefined,
    ),
);
const storingNothing = { url: `${bare.url}/v1/hooks/any`, secret };

const beckon = await launchBeckon({ ...usingModel(await startInstantModel()), BECKON_CONTEXT_TOKENS: '200000' });
const { call, newTrigger, pause, runsPerSecond } = await openSignalBot(beckon.url);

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

console.log(`${CONNECTIONS} connections; ${describeMachine()}`);

const deep = await newTrigger(false);
const amounts = [CONNECTIONS, ...Array<number>(4).fill(Math.floor(backlog / 4) - CONNECTIONS / 4)];
await call('PATCH', '', { daily_token_budget: 0 });
console.log('\nA backlog of 1 KiB signals, held by the budget');
for (const amount of amounts) {
  await sendSignals(deep, 1024, { amount });
  const page = spread(await timeOf(() => call('GET', '/runs'), 100)).median.toFixed(1);
  const { queued } = (await call<RunCounts>('GET', '/run-counts')).open;
  const { memoryMb } = await measureUsage(beckon.pid, 100);
  console.log(`  ${queued} queued: a page of the log in ${page} ms, ${Math.round(memoryMb)} MB resident`);
}
await pause(deep);
await call('PATCH', '', { daily_token_budget: NO_BUDGET_LIMIT });

const warming = await newTrigger(true);
for (const target of [storingNothing, warming]) await sendSignals(target, 1024, { duration: 2 });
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
const health = spread(await timeOf(() => call('GET', ''), duration * 20, 25));
console.log(`\nUnsigned flood: refused ${shown(await flood)}`);
console.log(
  `  the owner's listener answered in ${health.median.toFixed(1)} ms, and ${health.max.toFixed(1)} ms at most`,
);
await beckon.stop();
process.exit();
