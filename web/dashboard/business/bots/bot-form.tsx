import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { request } from '../../../shared/request.ts';
import { Form } from '../../kit/form.tsx';
import { botApi } from '../parts/paths.ts';

interface Props {
  bot: Bot;
  /** Needed unless the fields' text is the change. */
  changeOf?(values: Record<string, string>): Partial<Bot>;
  children: ReactNode;
}

/** Saves some of a bot's fields, and leaves the rest alone. */
export function BotForm({ bot, changeOf = (values) => values, children }: Props): ReactNode {
  return (
    <Form submit="Save" done="Saved" onSubmit={(values) => request('PATCH', botApi(bot.id), changeOf(values))}>
      {children}
    </Form>
  );
}
