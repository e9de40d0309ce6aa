import type { Selectable } from 'kysely';
import { eraseDeleted } from '../db/erase-deleted.ts';
import type { Commit } from '../db/group-commit.ts';
import { newId, newSecret } from '../db/new-id.ts';
import { pageOf } from '../db/page-of.ts';
import type { Database, Tables } from '../db/schema.ts';
import type { Bot } from '../protocol/bots.ts';
import type { Page, PageQuery } from '../protocol/page.ts';
import type { Bus } from '../queue/bus.ts';
import { HttpError } from '../server/http-error.ts';

type Fields = Omit<Bot, 'id' | 'companion' | 'created_at'>;

/** Each change is published on the `bots` topic, with the bot's id. */
export interface Bots {
  companionId: string;
  find(id: string): Promise<Bot | undefined>;
  /** Fails with a 404. */
  get(id: string): Promise<Bot>;
  list(query: PageQuery): Promise<Page<Bot>>;
  create(fields: Partial<Fields> & { name: string }): Promise<Bot>;
  update(id: string, change: Partial<Fields>): Promise<Bot>;
  delete(id: string): Promise<void>;
}

const defaults = (): Omit<Fields, 'name'> => ({
  instructions: '',
  public_chat: false,
  allowed_origins: [],
  visitor_tools: [],
  handoff_webhook_url: null,
  handoff_webhook_secret: newSecret('whsec'),
  visitor_secret: newSecret('vsec'),
  daily_token_budget: 1_000_000,
  max_message_characters: 8000,
  messages_per_minute: 30,
  sessions_per_minute: 60,
});

const toBot = ({ id, companion, created_at, fields }: Selectable<Tables['bots']>): Bot => ({
  ...JSON.parse(fields),
  id,
  companion: companion === 1,
  created_at,
});

const missing = (): HttpError => new HttpError(404, 'There is no bot with this id. GET /v1/dashboard/bots lists them.');

const SLICE_ROWS = 200;

async function deleteSlice(trx: Database, table: 'deliveries' | 'visitor_sessions', botId: string): Promise<bigint> {
  const some = trx.selectFrom(table).select('id').where('bot_id', '=', botId).limit(SLICE_ROWS);
  return (await trx.deleteFrom(table).where('id', 'in', some).executeTakeFirst()).numDeletedRows;
}

/** Makes the companion on the first start. */
export async function openBots({ db, commit, bus }: { db: Database; commit: Commit; bus: Bus }): Promise<Bots> {
  const rowOf = (from: Database, id: string) =>
    from.selectFrom('bots').selectAll().where('id', '=', id).executeTakeFirst();

  async function insert(trx: Database, fields: Partial<Fields>, companion: number): Promise<Bot> {
    const values = {
      id: newId('bot'),
      companion,
      fields: JSON.stringify({ ...defaults(), ...fields }),
      created_at: new Date().toISOString(),
    };
    bus.publishOnCommit(trx, 'bots', values.id);
    return toBot(await trx.insertInto('bots').values(values).returningAll().executeTakeFirstOrThrow());
  }

  async function find(id: string): Promise<Bot | undefined> {
    const row = await rowOf(db, id);
    return row && toBot(row);
  }

  // In one transaction, since several nodes may be starting for the first time.
  const companion = await commit(
    async (trx) =>
      (await trx.selectFrom('bots').select('id').where('companion', '=', 1).executeTakeFirst()) ??
      insert(trx, { name: 'Beckon' }, 1),
  );

  return {
    companionId: companion.id,
    find,
    get: async (id) => (await find(id)) ?? Promise.reject(missing()),
    list: (query) => pageOf(db.selectFrom('bots').selectAll(), query, toBot),
    create: (fields) => commit((trx) => insert(trx, fields, 0)),
    async update(id, change) {
      const updated = await commit(async (trx) => {
        const row = await rowOf(trx, id);
        if (!row) throw missing();
        const fields = JSON.stringify({ ...JSON.parse(row.fields), ...change });
        await trx.updateTable('bots').set({ fields }).where('id', '=', id).execute();
        return { ...row, fields };
      });
      bus.publish('bots', id);
      return toBot(updated);
    },
    async delete(id) {
      // As one cascade, a long history would hold up everything else.
      for (const table of ['deliveries', 'visitor_sessions'] as const) {
        while (await commit((trx) => deleteSlice(trx, table, id)));
      }
      await commit((trx) => trx.deleteFrom('bots').where('id', '=', id).execute());
      await eraseDeleted(db);
      bus.publish('bots', id);
    },
  };
}
