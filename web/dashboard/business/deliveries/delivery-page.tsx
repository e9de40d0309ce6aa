import type { ReactNode } from 'react';
import type { Attempt, Delivery } from '../../../../src/protocol/deliveries.ts';
import { inWords } from '../../../shared/in-words.ts';
import { Badge, StatusBadge } from '../../kit/badge.tsx';
import { CopyButton } from '../../kit/copyable.tsx';
import { Details } from '../../kit/details.tsx';
import { Page } from '../../kit/page.tsx';
import { Section } from '../../kit/section.tsx';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { useLive } from '../../kit/use-live.ts';
import { duration } from '../parts/amounts.ts';
import { LongText } from '../parts/long-text.tsx';
import { botApi } from '../parts/paths.ts';
import { Subject } from '../parts/subject.tsx';
import { Redeliver } from './redeliver.tsx';

const ATTEMPT_COLUMNS = {
  outcome: ({ error }: Attempt) => error ?? 'The receiver accepted it.',
  answer: ({ error, http_status }: Attempt) => <Badge tone={error ? 'bad' : 'good'}>{http_status ?? 'None'}</Badge>,
  took: ({ duration_ms }: Attempt) => <span className="figure">{duration(duration_ms)}</span>,
  sent: ({ at }: Attempt) => <Time at={at} />,
};

export function DeliveryPage({ botId, id }: { botId: string; id: string }): ReactNode {
  const back: [string, string] = [`/deliveries?bot=${botId}`, 'Deliveries'];
  function shown(delivery: Delivery): ReactNode {
    const { event, status, url, attempt_log, next_attempt_at, body } = delivery;
    const pending = status === 'pending';
    const content = JSON.parse(body);
    return (
      <Page
        title={inWords(event)}
        back={back}
        lead={<code>POST {url}</code>}
        actions={!pending && <Redeliver botId={botId} delivery={delivery} />}
      >
        <div className="sheet padded">
          <Details
            of={{
              Status: <StatusBadge status={status} />,
              Created: <Time at={delivery.created_at} />,
              'Next attempt': pending && (next_attempt_at ? <Time at={next_attempt_at} /> : 'After an earlier event'),
              About: content.run_id && <a href={`#/runs/${botId}/${content.run_id}`}>A run</a>,
              Id: <code>{id}</code>,
            }}
          />
        </div>
        {attempt_log.length > 0 && (
          <Section bare title="Attempts" lead="The latest first.">
            <Table label="Attempts" rows={attempt_log.toReversed()} keyOf={({ at }) => at} columns={ATTEMPT_COLUMNS} />
          </Section>
        )}
        <Section title="Body" actions={<CopyButton text={body} about="the exact body" />}>
          <LongText of={content} />
        </Section>
      </Page>
    );
  }
  return (
    <Subject of={useLive<Delivery>(botApi(botId, 'deliveries', id), ['deliveries'])} back={back}>
      {shown}
    </Subject>
  );
}
