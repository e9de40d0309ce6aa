import { Webhook } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Action } from '../../../../src/protocol/actions.ts';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { Badge } from '../../kit/badge.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Paged } from '../../kit/paged.tsx';
import { Section } from '../../kit/section.tsx';
import { Table } from '../../kit/table.tsx';
import { LinkButton } from '../parts/link-button.tsx';
import { botApi } from '../parts/paths.ts';

const named = ({ id, bot_id, name, description, method, url }: Action): ReactNode => (
  <>
    <a href={`#/actions/${bot_id}/${id}`}>{name}</a>
    <span className="hint clamp">{description}</span>
    <code className="clamp">{`${method} ${url}`}</code>
  </>
);

export function ActionList({ bot }: { bot: Bot }): ReactNode {
  const add = (
    <LinkButton to={`/actions/${bot.id}/new`} primary>
      New action
    </LinkButton>
  );
  const visitors = ({ name }: Action): ReactNode =>
    bot.visitor_tools.includes(name) ? <Badge tone="good">Visitors can use it</Badge> : <Badge>Not for visitors</Badge>;
  return (
    <Paged<Action>
      path={botApi(bot.id, 'actions')}
      topics={['actions']}
      empty={
        <Empty icon={Webhook} title="No actions yet" action={add}>
          An action lets {bot.name} call your own systems, to look up an order or update a customer. You fix the
          address, and the model fills in only what you allow.
        </Empty>
      }
    >
      {(actions) => (
        <Section
          bare
          title="What it can call"
          actions={add}
          lead={
            <>
              Grant them in a trigger’s tools
              {!bot.companion && (
                <>
                  , or to visitors in <a href={`#/bots/${bot.id}`}>the bot’s setup</a>
                </>
              )}
              .
            </>
          }
        >
          <Table label="Actions" rows={actions} columns={{ action: named, ...(!bot.companion && { visitors }) }} />
        </Section>
      )}
    </Paged>
  );
}
