// Completed runs a second over 200 in-order triggers, on one node and on three, with PostgreSQL and fsync on.
// The model is the slow part: it answers after --model-ms on average.
//
//   npm run bench -- nodes [--model-ms N] [--seconds N]
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { availableParallelism, cpus } from 'node:os';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import type { Bot } from '../src/protocol/bots.ts';
import type { RunCounts } from '../src/protocol/runs.ts';
import { startCluster } from './faults/cluster.ts';
import { measureCpu } from './measure-usage.ts';

const TRIGGERS = 200;
const SECRET = 'whsec_benchmark';
/** More than three nodes work on at once, so that the backlog outlasts the measurement. */
const SIGNALS_A_ROUND = 128;
const WARM_MS = 5000;

const { values: flags } = parseArgs({
  options: { 'model-ms': { type: 'string', default: '2000' }, seconds: { type: 'string', default: '20' } },
});
const [modelMs, windowMs] = [Number(flags['model-ms']), Number(flags.seconds) * 1000];
if (!(modelMs >= 100 && windowMs >= modelMs)) throw new Error('--model-ms takes 100 or more, and at most --seconds.');

/** Also checks that each trigger's signals reach it once each, and in order. */
async function startSlowModel(): Promise<{ url: string; misordered: number; close(): void }> {
  let calls = 0;
  const next = new Map<string, number>();
  const server = createServer(async (request, response) => {
    const [, trigger = '', turn] = /(trg_\w+) signal (\d+)/.exec(await text(request).catch(() => '')) ?? [];
    if (trigger && Number(turn) !== (next.get(trigger) ?? 0)) model.misordered++;
    next.set(trigger, Number(turn) + 1);
    // Spread evenly, so that runs do not end in waves.
    await sleep(modelMs * (0.5 + (++calls % 11) / 10));
    const choices = [{ index: 0, delta: { content: 'Noted.' }, finish_reason: 'stop' }];
    response.setHeader('content-type', 'text/event-stream');
    response.end(`data: ${JSON.stringify({ id: 'slow', choices })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const model = { url, misordered: 0, close: () => void server.close() };
  return model;
}

async function call<Reply>(url: string, body?: string, extra = {}): Promise<Reply> {
  const headers = { 'content-type': 'application/json', ...extra };
  const response = await fetch(url, { method: body ? 'POST' : 'GET', headers, body });
  if (!response.ok) throw new Error(await response.text());
  return response.json() as Promise<Reply>;
}

function sendSignal(base: string | undefined, id: string, turn: number): Promise<unknown> {
  const body = `${id} signal ${turn}`;
  const signature = `sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`;
  return call(`${base}/v1/hooks/${id}`, body, { 'x-hook-signature': signature });
}

async function measure(count: number, defer: (cleanup: () => unknown) => void): Promise<[number, ...string[]]> {
  const model = await startSlowModel();
  defer(model.close);
  const env = { BECKON_LLM_PROVIDER: 'Custom', BECKON_CUSTOM_BASE_URL: model.url, BECKON_CUSTOM_MODEL: 'slow' };
  const { nodes } = await startCluster(
    { database: 'postgres', nodes: count, smallDisk: false, env },
    defer,
    console.error,
  );
  const pids = nodes.map((node) => node.pid());
  const bots = `${nodes[0].ownerUrl}/v1/dashboard/bots`;
  const bot = `${bots}/${(await call<Bot>(bots, JSON.stringify({ name: 'Bench', daily_token_budget: 1e12 }))).id}`;
  const fields = JSON.stringify({ task: 'Note the event.', secret: SECRET });
  const triggers = await Promise.all(
    Array.from({ length: TRIGGERS }, () => call<{ id: string }>(`${bot}/triggers`, fields)),
  );

  const turns = Math.ceil((((WARM_MS + windowMs) / modelMs + 10) * SIGNALS_A_ROUND) / TRIGGERS);
  for (let turn = 0; turn < turns; turn++) {
    await Promise.all(triggers.map(({ id }, index) => sendSignal(nodes[(index + turn) % count]?.url, id, turn)));
  }
  await sleep(WARM_MS);

  async function progress(): Promise<{ done: number; queued: number; at: number }> {
    const { days, open } = await call<RunCounts>(`${bot}/run-counts`);
    if (days.some(({ status }) => status !== 'done')) throw new Error('A run has failed.');
    return { done: days.reduce((sum, day) => sum + day.count, 0), queued: open.queued, at: performance.now() };
  }
  const before = await progress();
  const cpu = await measureCpu(pids, windowMs);
  const after = await progress();
  if (!after.queued) throw new Error('The backlog ran out before the measurement ended.');
  const perSecond = (1000 * (after.done - before.done)) / (after.at - before.at);
  return [perSecond, ((10 * cpu) / perSecond).toFixed(1), String(model.misordered)];
}

const cleanups: (() => unknown)[] = [];
// Each begins at once, which is enough to end the processes when the benchmark is interrupted.
process.once('exit', () => cleanups.toReversed().map((cleanup) => cleanup()));

console.log(`A model of ${modelMs} ms; ${availableParallelism()} cores of ${cpus()[0]?.model} for everything\n`);
console.log("| Nodes | Runs a second | Against one | Nodes' CPU a run, ms | Repeated or out of order |");
console.log('| --- | --- | --- | --- | --- |');
let single: number | undefined;
for (const count of [1, 3]) {
  const [perSecond, ...rest] = await measure(count, (cleanup) => cleanups.push(cleanup));
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  single ??= perSecond;
  console.log(`| ${[count, perSecond.toFixed(1), `${(perSecond / single).toFixed(2)}×`, ...rest].join(' | ')} |`);
}
process.exit();
