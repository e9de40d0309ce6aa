import type { Database } from '../db/schema.ts';
import type { Bot, UsageDay } from '../protocol/bots.ts';
import { dayOf } from '../settings/local-time.ts';
import type { Settings } from '../settings/settings.ts';

export type Pool = UsageDay['pool'];

/** Each bot's tokens for the day, in the owner's time zone. Visitors and triggers each get the whole budget. */
export interface Budgets {
  record(trx: Database, botId: string, pool: Pool, tokens: number): Promise<void>;
  /** Never true of the embedded model, which costs nothing. Midnight or a larger budget makes it false again. */
  isSpent(bot: Bot, pool: Pool): Promise<boolean>;
  recentDays(botId: string): Promise<UsageDay[]>;
}

const DAYS_SHOWN = 90;

export function createBudgets(db: Database, settings: Settings): Budgets {
  const today = (): string => dayOf(Date.now(), settings.get('TIME_ZONE'));
  const usageOf = (botId: string) =>
    db.selectFrom('token_usage').select(['day', 'pool', 'tokens']).where('bot_id', '=', botId);

  return {
    async record(trx, botId, pool, tokens) {
      await trx
        .insertInto('token_usage')
        .values({ bot_id: botId, day: today(), pool, tokens })
        .onConflict((conflict) =>
          conflict
            .columns(['bot_id', 'day', 'pool'])
            .doUpdateSet((row) => ({ tokens: row('token_usage.tokens', '+', tokens) })),
        )
        .execute();
    },
    async isSpent(bot, pool) {
      if (settings.get('LLM_PROVIDER') === 'Local') return false;
      const used = await usageOf(bot.id).where('day', '=', today()).where('pool', '=', pool).executeTakeFirst();
      return (used?.tokens ?? 0) >= bot.daily_token_budget;
    },
    recentDays: (botId) =>
      usageOf(botId)
        .orderBy('day', 'desc')
        .limit(DAYS_SHOWN * 2)
        .execute(),
  };
}
