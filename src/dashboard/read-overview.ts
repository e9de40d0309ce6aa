import type { Database } from '../db/schema.ts';
import { MOST_COUNTED, type Overview } from '../protocol/dashboard.ts';
import { dayOf } from '../settings/local-time.ts';

const DAY_MS = 86_400_000;
const DAYS_SHOWN = 14;
const DELIVERY_DAYS = 7;

type Counted = { bot_id: string; count: number };

function recentDays(timeZone: string): string[] {
  // Stepping in UTC keeps a change of clocks from skipping a day.
  const today = Date.parse(dayOf(Date.now(), timeZone));
  return Array.from({ length: DAYS_SHOWN }, (_, index) =>
    new Date(today - (DAYS_SHOWN - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
}

const total = (rows: { count: number }[]): number => rows.reduce((sum, { count }) => sum + Number(count), 0);

/** Runs and tokens come from their daily totals, so the cost does not grow with the run log. */
export async function readOverview(db: Database, timeZone: string): Promise<Overview> {
  const days = recentDays(timeZone);
  const [first, yesterday] = [days[0], days.at(-2)] as [string, string];
  const bots = await db.selectFrom('bots').select(['id', 'fields']).execute();
  const runs = await db.selectFrom('run_counts').selectAll().where('day', '>=', first).execute();
  const tokens = await db
    .selectFrom('token_usage')
    .select(['day', 'pool', 'tokens as count'])
    .where('day', '>=', first)
    .execute();
  const paused = await db
    .selectFrom('triggers')
    .select(['id', 'bot_id', 'fields', 'paused_reason'])
    .where('paused_reason', 'is not', null)
    .limit(MOST_COUNTED)
    .execute();
  const deliveries = await db
    .selectFrom('deliveries')
    .select(['bot_id', db.fn.countAll<number>().as('count')])
    // This way the search reads an index, and not every event's body.
    .where('seq', 'in', db.selectFrom('deliveries').select('seq').where('status', '=', 'failed'))
    .where('created_at', '>', new Date(Date.now() - DELIVERY_DAYS * DAY_MS).toISOString())
    .groupBy('bot_id')
    .execute();

  const byBot = (rows: Counted[]): Overview['failed_runs'] =>
    bots.flatMap(({ id, fields }) => {
      const count = total(rows.filter(({ bot_id }) => bot_id === id));
      return count > 0 ? { bot_id: id, bot_name: JSON.parse(fields).name, count } : [];
    });

  return {
    paused_triggers: paused.map(({ id, bot_id, fields, paused_reason }) => ({
      id,
      bot_id,
      name: JSON.parse(fields).name,
      reason: paused_reason as string,
    })),
    failed_runs: byBot(runs.filter(({ day, status }) => status === 'failed' && day >= yesterday)),
    failed_deliveries: byBot(deliveries),
    days: days.map((day) => {
      const ended = (status: string): number => total(runs.filter((row) => row.day === day && row.status === status));
      const used = (pool: string): number => total(tokens.filter((row) => row.day === day && row.pool === pool));
      return {
        day,
        runs: { done: ended('done'), failed: ended('failed') },
        tokens: { triggers: used('triggers'), visitors: used('visitors') },
      };
    }),
  };
}
