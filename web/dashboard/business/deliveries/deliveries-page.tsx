import { Send } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import type { Delivery } from '../../../../src/protocol/deliveries.ts';
import { inWords } from '../../../shared/in-words.ts';
import { StatusBadge } from '../../kit/badge.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Page } from '../../kit/page.tsx';
import { Paged } from '../../kit/paged.tsx';
import { useRoute, withQuery } from '../../kit/route.ts';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { BotChoice } from '../bots/bot-choice.tsx';
import { Filter } from '../parts/filter.tsx';
import { LinkButton } from '../parts/link-button.tsx';
import { botApi } from '../parts/paths.ts';
import { Redeliver } from './redeliver.tsx';

function nothingSent({ id, companion, handoff_webhook_url }: Bot): ReactNode {
  const step = handoff_webhook_url ? 'Try the webhook' : 'Set up the webhook';
  const action = (
    <LinkButton to={companion ? '/triggers' : `/bots/${id}/webhook`}>{companion ? 'Go to triggers' : step}</LinkButton>
  );
  return (
    <Empty icon={Send} title="Nothing has been sent yet" action={action}>
      Give a bot an operator webhook, or a trigger a result address, and each event appears here.
    </Empty>
  );
}

function List({ bot }: { bot: Bot }): ReactNode {
  const { status } = useRoute().query;
  const named = ({ id, event, url, attempt_log }: Delivery): ReactNode => (
    <>
      <a href={`#/deliveries/${bot.id}/${id}`}>{inWords(event)}</a>
      <span className="hint clamp">{attempt_log.at(-1)?.error ?? url}</span>
    </>
  );
  return (
    <Paged<Delivery>
      path={withQuery(botApi(bot.id, 'deliveries'), { status })}
      topics={['deliveries']}
      empty={status ? <Empty icon={Send} title="No event has this status" /> : nothingSent(bot)}
    >
      {(deliveries) => (
        <Table
          label="Deliveries"
          rows={deliveries}
          columns={{
            event: named,
            status: (row) => <StatusBadge status={row.status} />,
            attempts: (row) => row.attempts,
            created: (row) => <Time at={row.created_at} />,
          }}
          actions={(row) => row.status === 'failed' && <Redeliver botId={bot.id} delivery={row} />}
        />
      )}
    </Paged>
  );
}

export function DeliveriesPage(): ReactNode {
  return (
    <Page title="Deliveries" lead="The events that Beckon sends to your systems, and whether they arrived.">
      <BotChoice usual={(bots) => bots.find((bot) => bot.handoff_webhook_url) ?? bots[1]}>
        {(bot, field) => (
          <>
            <div className="list-filters">
              {field}
              <Filter name="status" options={{ pending: 'Pending', delivered: 'Delivered', failed: 'Failed' }} />
            </div>
            <List bot={bot} />
          </>
        )}
      </BotChoice>
    </Page>
  );
}
