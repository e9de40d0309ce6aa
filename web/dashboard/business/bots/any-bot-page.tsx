import type { ComponentType, ReactNode } from 'react';
import { Page } from '../../kit/page.tsx';
import { BotChoice } from './bot-choice.tsx';
import type { BotPart } from './bot-page.tsx';

/** One part of a bot's page as a page of its own, with a choice of bot. */
export function anyBotPage(title: string, lead: string, Part: BotPart): ComponentType {
  return (): ReactNode => (
    <Page title={title} lead={lead}>
      <BotChoice>
        {(bot, field) => (
          <>
            {field && <div className="list-filters">{field}</div>}
            <Part key={bot.id} bot={bot} />
          </>
        )}
      </BotChoice>
    </Page>
  );
}
