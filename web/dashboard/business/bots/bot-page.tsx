import type { ComponentType, ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { Page } from '../../kit/page.tsx';
import type { PageRoute } from '../../kit/route.ts';
import { useLive } from '../../kit/use-live.ts';
import { ActionList } from '../actions/action-list.tsx';
import { Knowledge } from '../knowledge/knowledge.tsx';
import { DeleteButton } from '../parts/delete-button.tsx';
import { LinkButton } from '../parts/link-button.tsx';
import { botApi } from '../parts/paths.ts';
import { Subject } from '../parts/subject.tsx';
import { BotBadge } from './bot-badge.tsx';
import { Embed } from './embed.tsx';
import { Limits } from './limits.tsx';
import { Setup } from './setup.tsx';
import { State } from './state.tsx';
import { TryOut } from './try-out.tsx';
import { Webhook } from './webhook.tsx';

export type BotPart = ComponentType<{ bot: Bot }>;
type Tab = [path: string, name: string, part: BotPart, forVisitors?: true];

const TABS: Tab[] = [
  ['', 'Setup', Setup],
  ['/knowledge', 'Knowledge', Knowledge],
  ['/actions', 'Actions', ActionList],
  ['/try', 'Try it', TryOut, true],
  ['/embed', 'Embed', Embed, true],
  ['/webhook', 'Webhook', Webhook],
  ['/limits', 'Limits', Limits],
  ['/state', 'State', State],
];
const BACK: [string, string] = ['/bots', 'Bots'];

function Shown({ bot, tab }: { bot: Bot; tab: Tab }): ReactNode {
  const tabs = TABS.filter(([, , , forVisitors]) => !(forVisitors && bot.companion));
  const Part = tabs.includes(tab) ? tab[2] : Setup;
  return (
    <Page
      title={bot.name}
      back={BACK}
      lead={<BotBadge bot={bot} />}
      tabs={Object.fromEntries(tabs.map(([path, name]) => [`/bots/${bot.id}${path}`, name]))}
      actions={
        <>
          <LinkButton to={`/triggers/new?bot=${bot.id}`}>New trigger</LinkButton>
          {!bot.companion && (
            <DeleteButton name={bot.name} path={botApi(bot.id)} leaveTo="/bots">
              Its knowledge, actions, triggers, runs and conversations go with it. This cannot be undone.
            </DeleteButton>
          )}
        </>
      }
    >
      <Part bot={bot} />
    </Page>
  );
}

export const botPages: PageRoute[] = TABS.map((tab) => ({
  path: `/bots/:id${tab[0]}`,
  page: function BotPage({ id }: { id: string }): ReactNode {
    return (
      <Subject of={useLive<Bot>(botApi(id), ['bots'])} back={BACK}>
        {(bot) => <Shown bot={bot} tab={tab} />}
      </Subject>
    );
  },
}));
