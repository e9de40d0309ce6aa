import { checkGrants } from '../agent/check-grants.ts';
import type { Core } from '../core.ts';
import { newId, newSecret } from '../db/new-id.ts';
import { pageOf } from '../db/page-of.ts';
import type { Database } from '../db/schema.ts';
import type { RevealedSecret } from '../protocol/frames.ts';
import type { Page, PageQuery } from '../protocol/page.ts';
import { curlExample } from '../protocol/sender-programs.ts';
import type { NewTrigger, SecretChange, Trigger, TriggerChange, TriggerFields } from '../protocol/triggers.ts';
import { HttpError } from '../server/http-error.ts';
import { SCHEMES } from '../webhooks/schemes/schemes.ts';
import type { Ledger } from './runs/ledger.ts';
import { checkSchedule } from './schedules/check-schedule.ts';
import { nextTime } from './schedules/next-time.ts';
import { findTrigger, fromRow, noSuchTrigger, type StoredTrigger, setTrigger } from './stored-trigger.ts';

/** Each change is published on the `triggers` topic. Another bot's trigger is a 404. */
export interface Triggers {
  /** Of one bot or of all. */
  list(botId: string | undefined, query: PageQuery): Promise<Page<Trigger>>;
  get(botId: string, id: string): Promise<Trigger>;
  /** With `unseenIn`, the secret is also kept for one `reveal`. */
  create(botId: string, given: NewTrigger, unseenIn?: string): Promise<{ trigger: Trigger; shown: RevealedSecret }>;
  update(botId: string, id: string, change: TriggerChange): Promise<Trigger>;
  /** Its unfinished runs are cancelled; all stay in the log. */
  delete(botId: string, id: string): Promise<void>;
  rotate(botId: string, id: string, change: SecretChange): Promise<RevealedSecret>;
  /** The secrets that were never shown, of one trigger or of those that one run made. Each comes back once. */
  reveal(botId: string, by: 'id' | 'unseen_in', value: string): Promise<RevealedSecret[]>;
}

const OLD_SECRET_MS = 24 * 3_600_000;
const NO_OLD_SECRET = { old_secret: null, old_secret_until: null, unseen_in: null };

const DEFAULTS: Omit<TriggerFields, 'name' | 'task'> = {
  response_mode: 'acknowledge',
  enabled: true,
  tools: [],
  parallel: false,
  schedule: null,
  signature_scheme: 'hook',
  dedupe_header: null,
  result_url: null,
};

function checkSecret({ signature_scheme }: TriggerFields, secret: string): void {
  const refusal = SCHEMES[signature_scheme].refuse?.(secret);
  if (refusal) throw new HttpError(400, refusal);
}

async function owned(from: Database, botId: string, id: string): Promise<StoredTrigger> {
  const trigger = await findTrigger(from, id);
  if (trigger?.bot_id !== botId) throw noSuchTrigger();
  return trigger;
}

export function createTriggers(core: Core, ledger: Ledger): Triggers {
  const { db, commit, queue, bus, bots } = core;
  const urlOf = (id: string): string => `${core.listeners.publicUrl()}/v1/hooks/${id}`;

  const toTrigger = ({ id, fields, next_run_at, ...row }: StoredTrigger): Trigger => ({
    ...fields,
    id,
    bot_id: row.bot_id,
    url: urlOf(id),
    paused_reason: row.paused_reason,
    next_run_at: fields.enabled && next_run_at ? new Date(next_run_at).toISOString() : null,
    queued_runs: row.queued_runs,
    secret_unseen: row.unseen_in !== null,
    created_at: row.created_at,
  });

  const toShown = ({ id, fields, secret }: StoredTrigger): RevealedSecret => ({
    id,
    name: fields.name,
    url: urlOf(id),
    secret,
    curl: curlExample({ ...fields, url: urlOf(id) }, secret),
  });

  /** Returns the change in its standard form. */
  async function checked(botId: string, before: typeof DEFAULTS, given: TriggerChange): Promise<TriggerChange> {
    const bot = await bots.get(botId);
    const { secret: _, ...change } = given;
    const after = { ...before, ...change };
    if (after.response_mode === 'wait' && (change.tools || change.response_mode)) {
      checkGrants(await core.agent.catalogue(bot), 'caller', after.tools);
    }
    if (change.result_url) await core.http.check(change.result_url);
    if (change.result_url === '') change.result_url = null;
    if (change.dedupe_header === '') change.dedupe_header = null;
    // A form sends back what it was given, which may be a time that has passed since.
    if (JSON.stringify(change.schedule) === JSON.stringify(before.schedule)) delete change.schedule;
    if (change.schedule) change.schedule = checkSchedule(change.schedule, core.settings.get('TIME_ZONE'));
    return change;
  }

  async function plan(trx: Database, id: string, { schedule }: TriggerFields): Promise<void> {
    const next = schedule && ('at' in schedule ? Date.parse(schedule.at) : nextTime(schedule, Date.now()));
    await setTrigger(trx, id, { next_run_at: next ?? null });
  }

  /** Stores a change to one trigger, and lets its schedule and its queue follow. */
  async function save(botId: string, id: string, work: (trx: Database) => Promise<void>): Promise<StoredTrigger> {
    const saved = await commit(async (trx) => {
      await work(trx);
      await ledger.advance(trx, id);
      const trigger = await owned(trx, botId, id);
      if (trigger.next_run_at) await queue.enqueue(trx, 'schedules', id, trigger.next_run_at);
      return trigger;
    });
    bus.publish('triggers', id);
    return saved;
  }

  return {
    async list(botId, query) {
      const all = db.selectFrom('triggers').selectAll();
      const chosen = botId === undefined ? all : all.where('bot_id', '=', (await bots.get(botId)).id);
      return pageOf(chosen, query, (row) => toTrigger(fromRow(row)));
    },
    get: async (botId, id) => toTrigger(await owned(db, botId, id)),
    async create(botId, given, unseenIn) {
      const { task, secret = newSecret('whsec') } = given;
      const name = task.trim().replace(/\s+/g, ' ').slice(0, 60);
      const fields = { name, task, ...DEFAULTS, ...(await checked(botId, DEFAULTS, given)) };
      checkSecret(fields, secret);
      const id = newId('trg');
      const row = { id, bot_id: botId, secret, unseen_in: unseenIn, created_at: new Date().toISOString() };
      const saved = await save(botId, id, async (trx) => {
        await trx
          .insertInto('triggers')
          .values({ ...row, fields: JSON.stringify(fields) })
          .execute();
        await plan(trx, id, fields);
      });
      return { trigger: toTrigger(saved), shown: toShown(saved) };
    },
    async update(botId, id, given) {
      const change = await checked(botId, (await owned(db, botId, id)).fields, given);
      const saved = await save(botId, id, async (trx) => {
        const before = await owned(trx, botId, id);
        const fields = { ...before.fields, ...change };
        checkSecret(fields, given.secret ?? before.secret);
        const resumed = fields.enabled && !before.fields.enabled;
        await setTrigger(trx, id, {
          fields: JSON.stringify(fields),
          ...(resumed && { failures: 0, paused_reason: null }),
          ...(given.secret && { secret: given.secret, ...NO_OLD_SECRET }),
        });
        const repeats = fields.schedule && 'cron' in fields.schedule;
        if ('schedule' in change || (resumed && repeats)) await plan(trx, id, fields);
      });
      return toTrigger(saved);
    },
    async delete(botId, id) {
      await owned(db, botId, id);
      await commit(async (trx) => {
        await trx.deleteFrom('triggers').where('id', '=', id).execute();
        await ledger.advance(trx, id);
      });
      for (const topic of ['triggers', 'cancelled', 'runs', 'approvals']) bus.publish(topic, id);
    },
    async rotate(botId, id, { revoke_old, secret = newSecret('whsec') }) {
      const saved = await save(botId, id, async (trx) => {
        const before = await owned(trx, botId, id);
        checkSecret(before.fields, secret);
        const grace = { old_secret: before.secret, old_secret_until: Date.now() + OLD_SECRET_MS };
        await setTrigger(trx, id, { secret, ...NO_OLD_SECRET, ...(!revoke_old && grace) });
      });
      return toShown(saved);
    },
    async reveal(botId, by, value) {
      const rows = await commit((trx) =>
        trx
          .updateTable('triggers')
          .set({ unseen_in: null })
          .where('bot_id', '=', botId)
          .where(by, '=', value)
          .where('unseen_in', 'is not', null)
          .returningAll()
          .execute(),
      );
      for (const { id } of rows) bus.publish('triggers', id);
      return rows.map((row) => toShown(fromRow(row)));
    },
  };
}
