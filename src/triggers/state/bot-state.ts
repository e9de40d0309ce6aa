import type { Core } from '../../core.ts';
import type { Commit } from '../../db/group-commit.ts';
import type { Database } from '../../db/schema.ts';
import { HttpError } from '../../server/http-error.ts';

export interface Snapshot {
  json: string;
  version: number;
}

/** Each bot's JSON object. Changes are published on the `state` topic, with the bot's id. */
export interface BotState {
  read(botId: string): Promise<Snapshot>;
  /** Replaces it with what `next` makes of it, with no write in between. Fails with a 413 past 1 MiB. */
  change(botId: string, next: (current: Snapshot) => object, through?: Commit): Promise<Snapshot>;
}

const MAX_BYTES = 2 ** 20;

async function read(db: Database, botId: string): Promise<Snapshot> {
  const query = db.selectFrom('bot_state').select(['json', 'version']).where('bot_id', '=', botId);
  return (await query.executeTakeFirst()) ?? { json: '{}', version: 0 };
}

function serialised(state: object): string {
  let json: string;
  try {
    json = JSON.stringify(state);
  } catch {
    throw new HttpError(400, 'The state is nested too deeply.');
  }
  if (Buffer.byteLength(json) > MAX_BYTES) throw new HttpError(413, 'The state holds at most 1 MiB. Remove old keys.');
  return json;
}

export function createBotState({ db, commit, bus }: Core): BotState {
  return {
    read: (botId) => read(db, botId),
    async change(botId, next, through = commit) {
      const saved = await through(async (trx) => {
        const current = await read(trx, botId);
        const values = { json: serialised(next(current)), version: current.version + 1 };
        await trx
          .insertInto('bot_state')
          .values({ bot_id: botId, ...values })
          .onConflict((conflict) => conflict.column('bot_id').doUpdateSet(values))
          .execute();
        return values;
      });
      bus.publish('state', botId);
      return saved;
    },
  };
}
