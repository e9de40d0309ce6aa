// Open visitor streams and signed deliveries, through the real command and real sockets.
//
//   npm run bench -- support [--streams N] [--messages N] [--json]
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { availableParallelism, cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { request } from 'undici';
import type { CreatedSession } from '../src/protocol/support.ts';
import { measureUsage } from './measure-usage.ts';
import { startInstantModel } from './signals/instant-model.ts';
import { spread } from './spread.ts';

const { values: flags } = parseArgs({
  options: {
    streams: { type: 'string', default: '2000' },
    messages: { type: 'string', default: '3' },
    json: { type: 'boolean' },
  },
});
if (![flags.streams, flags.messages].every((flag) => /^[1-9]\d*$/.test(flag))) {
  throw new Error('--streams and --messages each take a number.');
}
const CLIENTS = 50;
const HANGING = 500;
const SAMPLES = 150;

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 1024 }), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

let delivered = 0;
let onDelivery = (): void => {};
const healthy = await serve((incoming, response) =>
  incoming.resume().on('end', () => {
    response.end();
    delivered++;
    onDelivery();
  }),
);
const hanging = await serve((incoming) => incoming.resume());

// By address, since the tests' launcher has no type annotations.
const launcher = await import(new URL('../test/support/start-beckon.ts', import.meta.url).href);
const beckon = await launcher.startBeckon({
  env: {
    BECKON_PRIVATE_TARGETS: `${healthy},${hanging}`,
    BECKON_CUSTOM_BASE_URL: await startInstantModel(),
    BECKON_CUSTOM_MODEL: 'instant',
    BECKON_LLM_PROVIDER: 'Custom',
    BECKON_TRUST_PROXY: 'loopback',
  },
});
process.once('exit', () => {
  process.kill(beckon.pid, 'SIGKILL');
  rmSync(beckon.user, { force: true, recursive: true, maxRetries: 5 });
});

async function post<Reply>(url: string, body: object = {}, token = ''): Promise<Reply> {
  const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` };
  const response = await request(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (response.statusCode >= 300) throw new Error(`${url}: ${await response.body.text()}`);
  return (await response.body.json()) as Reply;
}
const callsOf = ({ session_id }: CreatedSession): string => `${beckon.publicUrl}/v1/sessions/${session_id}`;
const say = (visitor: CreatedSession): Promise<unknown> =>
  post(`${callsOf(visitor)}/messages`, { text: 'Where is my order?' }, visitor.token);
const escalate = (visitor: CreatedSession): Promise<unknown> => post(`${callsOf(visitor)}/escalate`, {}, visitor.token);

async function inParallel<Item>(items: Item[], work: (item: Item) => Promise<unknown>): Promise<void> {
  const rest = items.values();
  const client = async (): Promise<void> => {
    for (const item of rest) await work(item);
  };
  await Promise.all(Array.from({ length: CLIENTS }, client));
}

async function visitorsOf(receiver: string, count: number): Promise<CreatedSession[]> {
  const { id } = await post<{ id: string }>(`${beckon.url}/v1/dashboard/bots`, {
    name: 'Shop',
    public_chat: true,
    handoff_webhook_url: `http://${receiver}/`,
    daily_token_budget: 1e12,
    sessions_per_minute: 1e6,
    messages_per_minute: 1e6,
  });
  const visitors: CreatedSession[] = [];
  await inParallel(Array.from({ length: count }), async () =>
    visitors.push(await post(`${beckon.publicUrl}/v1/bots/${id}/sessions`)),
  );
  return visitors;
}

/** How many times a second `count` went up, from the start of `work` until it had gone up by `total`. */
async function rate(total: number, count: () => number, work: () => Promise<void>): Promise<number> {
  const [start, before] = [performance.now(), count()];
  await work();
  for (; count() - before < total; await sleep(2)) {
    if (performance.now() - start > 600_000) throw new Error(`Only ${count() - before} of ${total} arrived.`);
  }
  return Math.round((1000 * total) / (performance.now() - start));
}

/** From posting a message until its event reaches the healthy receiver. */
async function latency(visitor: CreatedSession): Promise<{ median: number; p95: number }> {
  const times: number[] = [];
  while (times.length < SAMPLES) {
    const start = performance.now();
    await Promise.all([new Promise<void>((resolve) => (onDelivery = resolve)), say(visitor)]);
    times.push(performance.now() - start);
    await sleep(30);
  }
  const { median, p95 } = spread(times);
  return { median: Number(median.toFixed(1)), p95: Number(p95.toFixed(1)) };
}

const visitors = await visitorsOf(healthy, Number(flags.streams));
const closed = await measureUsage(beckon.pid, 500);
let [open, streamed] = [0, 0];
await inParallel(visitors, async (visitor) => {
  const { body } = await request(`${callsOf(visitor)}/events`, {
    headers: {
      authorization: `Bearer ${visitor.token}`,
      'x-forwarded-for': `192.0.2.${visitors.indexOf(visitor) % 250}`,
    },
  });
  open++;
  body.on('data', (chunk) => (streamed += String(chunk).split('event: message').length - 1));
  body.on('error', () => {}).on('close', () => open--);
});
const held = await measureUsage(beckon.pid, 5000);

const answersPerSecond = await rate(
  visitors.length * 2,
  () => streamed,
  () => inParallel(visitors, say),
);
await rate(
  visitors.length,
  () => delivered,
  () => inParallel(visitors, escalate),
);
const messages = Array.from({ length: Number(flags.messages) }, () => visitors).flat();
const deliveriesPerSecond = await rate(
  messages.length,
  () => delivered,
  () => inParallel(messages, say),
);
const loaded = await measureUsage(beckon.pid, 100);

const sampled = visitors[0] as CreatedSession;
const aloneMs = await latency(sampled);
await inParallel(await visitorsOf(hanging, HANGING), escalate);
const besideHangingMs = await latency(sampled);

const figures = {
  setup: `${availableParallelism()} cores of ${cpus()[0]?.model}, shared with the clients; Node ${process.versions.node}`,
  streamsStillOpen: open,
  memoryMb: {
    before: Math.round(closed.memoryMb),
    held: Math.round(held.memoryMb),
    loaded: Math.round(loaded.memoryMb),
  },
  heldPercentOfOneCore: Number(held.percentOfOneCore.toFixed(1)),
  answersPerSecond: Math.round(answersPerSecond / 2),
  deliveriesPerSecond,
  aloneMs,
  besideHangingMs,
};
const { memoryMb } = figures;
const report = `${figures.setup}

Visitor streams open to the end    ${open} of ${visitors.length}
Memory                             ${memoryMb.before} MB before, ${memoryMb.held} MB with the streams, ${memoryMb.loaded} MB after the load
CPU while they are held            ${figures.heldPercentOfOneCore}% of one core
Answers, from an instant model     ${figures.answersPerSecond} a second
Deliveries                         ${deliveriesPerSecond} a second, each message posted, stored, streamed and delivered
Message to receiver                median ${aloneMs.median} ms, p95 ${aloneMs.p95} ms
  while another hangs on ${HANGING}       median ${besideHangingMs.median} ms, p95 ${besideHangingMs.p95} ms`;
console.log(flags.json ? JSON.stringify(figures, null, 2) : report);
process.exit(open === visitors.length ? 0 : 1);
