import { Bot as BotIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { request } from '../../../shared/request.ts';
import { DialogButton } from '../../kit/dialog.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Form } from '../../kit/form.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Page } from '../../kit/page.tsx';
import { navigate } from '../../kit/route.ts';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { API } from '../parts/paths.ts';
import { BotBadge } from './bot-badge.tsx';
import { BotFields } from './bot-fields.tsx';
import { useBots } from './use-bots.ts';

async function create(fields: Record<string, string>): Promise<void> {
  navigate(`/bots/${(await request<Bot>('POST', `${API}/bots`, fields)).id}/knowledge`);
}

const newBot = (label: string): ReactNode => (
  <DialogButton label={label} title="New bot" primary>
    {(close) => (
      <Form submit="Create bot" onCancel={close} onSubmit={create}>
        <BotFields />
      </Form>
    )}
  </DialogButton>
);

const named = ({ id, name, companion, instructions }: Bot): ReactNode => (
  <>
    <a href={`#/bots/${id}`}>{name}</a>
    <span className="hint clamp">
      {companion ? 'The one you talk to. It never meets visitors.' : instructions.slice(0, 200)}
    </span>
  </>
);

export function BotsPage(): ReactNode {
  return (
    <Page title="Bots" lead="Each bot has its own instructions, knowledge and triggers." actions={newBot('New bot')}>
      <Loaded of={useBots()}>
        {(bots) => (
          <>
            <Table
              label="Bots"
              rows={bots}
              columns={{
                name: named,
                audience: (bot) => <BotBadge bot={bot} />,
                created: (bot) => <Time at={bot.created_at} />,
              }}
            />
            {bots.length === 1 && (
              <Empty icon={BotIcon} title="Answer your site’s visitors" action={newBot('Build a support bot')}>
                Give a bot your documents and put it on your site. It hands over to you when it cannot help.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
