import type { ReactNode } from 'react';
import type { Bot, UsageDay } from '../../../../src/protocol/bots.ts';
import type { Page } from '../../../../src/protocol/page.ts';
import { inWords } from '../../../shared/in-words.ts';
import { Badge } from '../../kit/badge.tsx';
import { Field } from '../../kit/field.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Section } from '../../kit/section.tsx';
import { Table } from '../../kit/table.tsx';
import { useLive } from '../../kit/use-live.ts';
import { amount } from '../parts/amounts.ts';
import { botApi } from '../parts/paths.ts';
import { useTimeZone } from '../parts/use-time-zone.ts';
import { BotForm } from './bot-form.tsx';

const VISITOR_LIMITS = [
  ['max_message_characters', 'Characters in a message', 'A longer one is refused.'],
  ['messages_per_minute', 'Messages a minute', 'In each conversation.'],
  ['sessions_per_minute', 'New conversations a minute', 'From each network address.'],
] as const;

const asNumbers = (values: Record<string, string>): Partial<Bot> =>
  Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)]));

function Usage({ bot, usage }: { bot: Bot; usage: UsageDay[] }): ReactNode {
  const today = new Date().toLocaleDateString('sv', { timeZone: useTimeZone() });
  const pools = bot.companion ? ['triggers'] : ['visitors', 'triggers'];
  const used = (day: string, pool: string): number =>
    usage.find((entry) => entry.day === day && entry.pool === pool)?.tokens ?? 0;
  const days = [...new Set(usage.map(({ day }) => day))];
  const budget = bot.daily_token_budget;
  return (
    <>
      <div className="columns">
        {pools.map((pool) => (
          <label key={pool} className="gauge">
            <span className="hint">{inWords(pool)} today</span>
            <span>
              <strong>{amount(used(today, pool))}</strong> of {amount(budget)} tokens{' '}
              {used(today, pool) >= budget && <Badge tone="bad">Spent</Badge>}
            </span>
            <progress value={used(today, pool)} max={budget || 1} />
          </label>
        ))}
      </div>
      {days.length > 0 && (
        <details>
          <summary>Day by day</summary>
          <Table
            label="Tokens by day"
            rows={days}
            keyOf={String}
            columns={{
              day: String,
              ...Object.fromEntries(pools.map((pool) => [pool, (day: string) => amount(used(day, pool))])),
            }}
          />
        </details>
      )}
    </>
  );
}

export function Limits({ bot }: { bot: Bot }): ReactNode {
  const usage = useLive<Page<UsageDay>>(botApi(bot.id, 'usage'), ['runs', 'visitor_sessions']);
  return (
    <>
      <Section title="Budget" lead="Visitors and triggers each get the whole budget, and it starts again at midnight.">
        <Loaded of={usage}>{({ items }) => <Usage bot={bot} usage={items} />}</Loaded>
        <BotForm bot={bot} changeOf={asNumbers}>
          <Field
            label="Tokens a day"
            name="daily_token_budget"
            type="number"
            min={0}
            required
            defaultValue={bot.daily_token_budget}
            hint="Once it is spent, runs wait and visitors are handed over. It never stops live talk or the embedded model."
          />
        </BotForm>
      </Section>
      {!bot.companion && (
        <Section title="Limits for visitors">
          <BotForm bot={bot} changeOf={asNumbers}>
            <div className="columns">
              {VISITOR_LIMITS.map(([name, label, hint]) => (
                <Field
                  key={name}
                  label={label}
                  name={name}
                  hint={hint}
                  type="number"
                  min={1}
                  required
                  defaultValue={bot[name]}
                />
              ))}
            </div>
          </BotForm>
        </Section>
      )}
    </>
  );
}
