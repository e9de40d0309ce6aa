import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { Field } from '../../kit/field.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { navigate, useRoute, withQuery } from '../../kit/route.ts';
import { titleOf, useBots } from './use-bots.ts';

interface Props {
  /** The bot to start with when the address names none. By default, the newest. */
  usual?(bots: Bot[]): Bot | undefined;
  /** Gets the chosen bot, and the field that chooses it unless there is only one. */
  children(bot: Bot, field: ReactNode): ReactNode;
}

/** For a page that shows one bot's things. The choice lives in the address, as `?bot=`. */
export function BotChoice({ usual = (bots) => bots[1], children }: Props): ReactNode {
  const { path, query } = useRoute();
  function chosen(bots: Bot[]): ReactNode {
    const bot = (bots.find(({ id }) => id === query.bot) ?? usual(bots) ?? bots[0]) as Bot;
    const field = (
      <Field
        label="Bot"
        options={Object.fromEntries(bots.map((one) => [one.id, titleOf(one)]))}
        value={bot.id}
        onChange={({ target }) =>
          navigate(withQuery(path, { bot: target.value, status: query.status }), { replace: true })
        }
      />
    );
    return children(bot, bots.length > 1 && field);
  }
  return <Loaded of={useBots()}>{chosen}</Loaded>;
}
