import type { Selectable } from 'kysely';
import type { Core } from '../../core.ts';
import { eraseDeleted } from '../../db/erase-deleted.ts';
import { newId } from '../../db/new-id.ts';
import { pageOf } from '../../db/page-of.ts';
import type { Database, Tables } from '../../db/schema.ts';
import type { Action, ActionFields } from '../../protocol/actions.ts';
import type { Page, PageQuery } from '../../protocol/page.ts';
import { HttpError } from '../../server/http-error.ts';

export type StoredAction = ActionFields & Pick<Action, 'id' | 'bot_id' | 'created_at'>;

/** Each change is published on the `actions` topic, with the action's id. */
export interface Actions {
  /** Oldest first, so that a new one leaves the start of the prompt as it was. */
  all(botId: string): Promise<StoredAction[]>;
  list(botId: string, query: PageQuery): Promise<Page<StoredAction>>;
  /** Fails with a 404. */
  get(botId: string, id: string): Promise<StoredAction>;
  create(botId: string, fields: ActionFields): Promise<StoredAction>;
  /** Fails with a 409 if the action is no longer as it was in `before`. */
  replace(before: StoredAction, fields: ActionFields): Promise<StoredAction>;
  delete(id: string): Promise<void>;
}

const MAX_ACTIONS = 100;

const toAction = ({ id, bot_id, created_at, fields }: Selectable<Tables['actions']>): StoredAction => ({
  ...JSON.parse(fields),
  id,
  bot_id,
  created_at,
});

export function createActions({ db, commit, bus }: Pick<Core, 'db' | 'commit' | 'bus'>): Actions {
  const rowsOf = (from: Database, botId: string) => from.selectFrom('actions').selectAll().where('bot_id', '=', botId);

  async function get(from: Database, botId: string, id: string): Promise<StoredAction> {
    const row = await rowsOf(from, botId).where('id', '=', id).executeTakeFirst();
    if (!row) throw new HttpError(404, 'This bot has no action with this id.');
    return toAction(row);
  }

  async function save(action: StoredAction, before?: StoredAction): Promise<StoredAction> {
    const { id, bot_id, created_at, ...rest } = action;
    const change = { name: rest.name, fields: JSON.stringify(rest) };
    await commit(async (trx) => {
      if (before && JSON.stringify(await get(trx, bot_id, id)) !== JSON.stringify(before)) {
        throw new HttpError(409, 'The action was changed meanwhile. Send your change again.');
      }
      const others = await rowsOf(trx, bot_id).clearSelect().select('name').where('id', '!=', id).execute();
      if (others.some(({ name }) => name === action.name)) {
        throw new HttpError(409, `This bot already has an action named ${action.name}.`);
      }
      if (others.length >= MAX_ACTIONS) throw new HttpError(400, `A bot can have at most ${MAX_ACTIONS} actions.`);
      await trx
        .insertInto('actions')
        .values({ id, bot_id, created_at, ...change })
        .onConflict((conflict) => conflict.column('id').doUpdateSet(change))
        .execute();
    });
    if (before) await eraseDeleted(db);
    bus.publish('actions', id);
    return action;
  }

  return {
    all: async (botId) => (await rowsOf(db, botId).orderBy('seq').execute()).map(toAction),
    list: (botId, query) => pageOf(rowsOf(db, botId), query, toAction),
    get: (botId, id) => get(db, botId, id),
    create: (bot_id, fields) => save({ ...fields, id: newId('act'), bot_id, created_at: new Date().toISOString() }),
    replace: (before, fields) => save({ ...before, ...fields }, before),
    async delete(id) {
      await commit((trx) => trx.deleteFrom('actions').where('id', '=', id).execute());
      await eraseDeleted(db);
      bus.publish('actions', id);
    },
  };
}
