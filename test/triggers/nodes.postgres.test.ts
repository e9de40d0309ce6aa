import { readdirSync } from 'node:fs';
import { sql } from 'kysely';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { beckonForTest, startBeckon } from '../support/start-beckon.ts';
import { withStored } from '../support/stored.ts';
import { bodyOf, calling, never, openDoor, signal } from './door.ts';

const CRM = { call: 'update_crm', args: { note: 'late' } };
const FAST_CLOCK = `globalThis.Date = class extends Date {
  static now = () => super.now() + 5000;
  constructor(...given) { super(...(given.length ? given : [Date.now()])); }
};`;

describe('several nodes', () => {
  // The owner node lacks the others' mail server, so every run goes to one of those, and its model's name says which.
  const door = openDoor({ BECKON_TIME_ZONE: 'Asia/Tokyo' });
  const nodes = {};
  const all = () => [door.beckon, nodes.a, nodes.b];
  const at = (node, trigger) => ({ ...trigger, url: `${node.publicUrl}/v1/hooks/${trigger.id}` });
  const ranOn = () => new Set(door.model.requests.map(({ model }) => model));

  async function start(name) {
    const env = {
      ...door.settings,
      BECKON_TIME_ZONE: undefined,
      BECKON_CUSTOM_MODEL: name,
      BECKON_SMTP_URL: `smtp://me%40shop.example:secret@${new URL(door.url).host}`,
      ...(name === 'b' && { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(FAST_CLOCK)}` }),
    };
    await nodes[name]?.close();
    nodes[name] = await startBeckon({ publicOnly: true, beside: door.beckon, env });
  }

  /** Sends one signal after the other, each to the next node. */
  async function sendRound(trigger, bodies) {
    const sent = [];
    for (const body of bodies) sent.push(await signal(at(all()[sent.length % 3], trigger), String(body)));
    return sent;
  }

  beforeAll(async () => {
    await Promise.all(['a', 'b'].map(start));
    while (!door.beckon.output().includes('This node lacks send_email')) await door.api('GET', '/bots');
  });
  afterAll(() => Promise.all(Object.values(nodes).map((node) => node.close())));

  test("callers are answered whichever node runs them, in the owner's time zone", async () => {
    const together = Promise.withResolvers();
    door.model.script = (request) => [together.promise, `Got ${bodyOf(request)}`];
    const trigger = await door.trigger({ response_mode: 'wait' });
    const bodies = Array.from({ length: 40 }, (_, index) => String(index));
    const replies = Promise.all(bodies.map((body) => signal(trigger, body)));
    await expect.poll(() => door.model.requests.length).toBe(40);
    together.resolve();
    expect((await replies).map(({ body }) => body.answer)).toEqual(bodies.map((body) => `Got ${body}`));
    expect(ranOn()).toEqual(new Set(['a', 'b']));
    for (const { messages } of door.model.requests) expect(messages[0].content).toContain('Asia/Tokyo');
  });

  test('a node without the provider says so at start, fetches no model, and passes its signals on', async () => {
    const models = scratchFolder();
    const bare = await beckonForTest({ publicOnly: true, beside: door.beckon, env: { BECKON_MODELS_DIR: models } });
    expect(bare.output()).toMatch(/This node lacks the provider Custom/);
    expect((await signal(at(bare, await door.trigger({ response_mode: 'wait' })))).body.answer).toBe('Done.');
    expect(readdirSync(models)).toEqual([]);
  });

  test('order holds, and `parallel` is 16 over all nodes', async () => {
    let [now, most] = [0, 0];
    door.model.script = async () => {
      most = Math.max(most, ++now);
      await new Promise((resolve) => setTimeout(resolve, 10));
      return `Left: ${--now}`;
    };
    const bodies = [...'abcdefghijklmnopqrst'];
    await door.reach((await sendRound(await door.trigger(), bodies)).at(-1), 'done');
    expect([door.model.requests.map(bodyOf), most]).toEqual([bodies, 1]);

    door.model.script = () => never;
    await sendRound(await door.trigger({ parallel: true }), bodies);
    await expect.poll(async () => (await door.get('/run-counts')).open).toEqual({ queued: 4, running: 16, waiting: 0 });
  });

  test('a repeat is dropped, and a new secret holds, on every node at once', async () => {
    const trigger = await door.trigger({ dedupe_header: 'x-event' });
    const everywhere = (signed, headers) => Promise.all(all().map((node) => signal(at(node, signed), '{}', headers)));
    const sent = await everywhere(trigger, { 'x-event': 'e'.repeat(5000) });
    expect(new Set(sent.map(({ status, runId }) => `${status} ${runId}`))).toEqual(new Set([`202 ${sent[0].runId}`]));
    const { secret } = (await door.call('POST', `/triggers/${trigger.id}/secret`, { revoke_old: true })).body;
    const replies = await Promise.all([everywhere(trigger), everywhere({ ...trigger, secret })]);
    expect(replies.flat().map(({ status }) => status)).toEqual([401, 401, 401, 202, 202, 202]);
  });

  test('five failures on any nodes pause a trigger on all', async () => {
    door.model.script = () => ({ status: 400, message: 'No.' });
    const sent = await sendRound(await door.trigger({ name: 'Flaky', response_mode: 'wait' }), 'abcdefgh');
    expect(sent.map(({ status }) => status)).toEqual([502, 502, 502, 502, 502, 409, 409, 409]);
    expect(await door.notified('Flaky')).toMatchObject([{ kind: 'trigger_paused' }]);
  });

  test('a budget, an approval and a cancellation reach the node that has the run', async () => {
    await door.addAction();
    await door.call('PATCH', '', { daily_token_budget: 100 });
    const trigger = await door.trigger({ name: 'Costly' });
    const [, held] = await sendRound(trigger, 'ab');
    await expect.poll(() => door.notified('Costly')).toMatchObject([{ kind: 'budget_spent' }]);
    door.model.script = ({ last }) => (last.role === 'tool' ? never : CRM);
    await door.call('PATCH', '', { daily_token_budget: 100_000 });
    await door.reach(held, 'waiting');
    await door.api('POST', `/approvals/${(await door.approvals())[0].id}`, { approve: true });
    await expect.poll(() => door.model.requests.length).toBe(3);
    await door.call('POST', `/runs/${held.runId}/cancel`);
    await expect.poll(() => door.model.requests[2].dropped).toBe(true);
    expect(door.received).toHaveLength(1);
  });

  test('a scheduled time fires once', async () => {
    const trigger = await door.trigger({ schedule: { cron: '0 0 1 1 *' } });
    await door.sql('update triggers set next_run_at = ? where id = ?', Date.now(), trigger.id);
    await door.call('PATCH', `/triggers/${trigger.id}`, { name: 'Yearly' });
    await expect.poll(() => door.get('/runs')).toMatchObject({ items: [{ status: 'done' }] });
    expect((await door.get(`/triggers/${trigger.id}`)).next_run_at).toBe(trigger.next_run_at);
    expect(door.model.requests).toHaveLength(1);
  });

  test('while nothing can be stored signals get 503, and a run and its caller carry on afterwards', async () => {
    await door.addAction();
    const answered = Promise.withResolvers();
    door.model.script = calling(CRM);
    door.respond = () => answered.promise;
    const trigger = await door.trigger({ response_mode: 'wait', tools: ['update_crm'] });
    const caller = signal(trigger);
    await expect.poll(() => door.received.length).toBe(1);
    await withStored(door.beckon, async (db) => {
      const database = sql.id(new URL(door.beckon.databaseUrl).pathname.slice(1));
      await sql`alter database ${database} set default_transaction_read_only = on`.execute(db);
      await sql`select pg_terminate_backend(pid, 30000) from pg_stat_activity
        where datname = current_database() and usename = user and pid <> pg_backend_pid()`.execute(db);
      answered.resolve('Updated.');
      const refused = await sendRound(trigger, 'abc');
      await sql`alter database ${database} reset default_transaction_read_only`.execute(db);
      expect(refused.map(({ status }) => status)).toEqual([503, 503, 503]);
    });
    expect((await caller).body.answer).toContain('Updated.');
    expect(door.received).toHaveLength(1);
  });

  test.each(['SIGSTOP', 'SIGKILL'])('after %s another node takes the run over, and the tool runs once', async (how) => {
    await door.addAction();
    const late = Promise.withResolvers();
    door.model.script = () => [late.promise, CRM];
    const caller = signal(await door.trigger({ response_mode: 'wait', tools: ['update_crm'] }));
    await expect.poll(() => door.model.requests.length).toBe(1);
    const victim = nodes[door.model.requests[0].model];
    void victim.stop(how);
    const wake = () => void victim.stop('SIGCONT');
    onTestFinished(wake);
    door.model.script = calling(CRM);
    late.resolve();
    // In place of waiting for the lease to run out.
    await door.sql(`update pgboss.job set heartbeat_on = now() - interval '1 hour' where name = 'calls'`);
    const sent = await caller;
    expect([sent.status, ranOn().size]).toEqual([200, 2]);

    const { steps } = await door.reach(sent, 'done');
    wake();
    // A stop waits for whatever the node still does with its run.
    if (how === 'SIGSTOP') await expect.poll(() => fetch(`${victim.publicUrl}/ready`)).toMatchObject({ status: 200 });
    await victim.stop();
    expect([(await door.reach(sent, 'done')).steps, door.received.length]).toEqual([steps, 1]);
    if (how === 'SIGSTOP') await start(door.model.requests[0].model);
  });
});
