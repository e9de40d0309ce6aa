import type { ReactNode } from 'react';
import type { Run } from '../../../../src/protocol/runs.ts';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { StatusBadge } from '../../kit/badge.tsx';
import { CopyButton } from '../../kit/copyable.tsx';
import { Details } from '../../kit/details.tsx';
import { Page } from '../../kit/page.tsx';
import { Section } from '../../kit/section.tsx';
import { Time } from '../../kit/time.tsx';
import { useLive } from '../../kit/use-live.ts';
import { amount, between } from '../parts/amounts.ts';
import { LongText } from '../parts/long-text.tsx';
import { botApi } from '../parts/paths.ts';
import { SingleClick } from '../parts/single-click.tsx';
import { Subject } from '../parts/subject.tsx';
import { OffNotice } from '../triggers/off-notice.tsx';
import { splitInput } from './split-input.ts';
import { Steps } from './steps.tsx';
import { useApprovals, useOpenApprovals } from './use-approvals.tsx';

function Shown({ botId, run, back }: { botId: string; run: Run; back: [string, string] }): ReactNode {
  const { id, trigger_id, status, error, answer, created_at, finished_at } = run;
  const { data: trigger } = useLive<Trigger>(trigger_id ? botApi(botId, 'triggers', trigger_id) : undefined, [
    'triggers',
  ]);
  const asked = useOpenApprovals(status === 'waiting').data?.items.find(({ run_id }) => run_id === id);
  const { cardOf, aftermath } = useApprovals();
  const { task, body } = splitInput(run);
  const verb = finished_at ? 'retry' : 'cancel';
  const act = (): unknown => request('POST', botApi(botId, 'runs', id, verb));
  return (
    <Page
      title={trigger ? `Run of ${trigger.name}` : 'Run'}
      back={back}
      lead={<code>{id}</code>}
      actions={
        status !== 'done' && (
          <SingleClick>
            <ActionButton label={finished_at ? 'Retry' : 'Cancel the run'} primary={!!finished_at} onClick={act} />
          </SingleClick>
        )
      }
    >
      {error && (
        <div className={status === 'failed' ? 'callout bad' : 'callout'} role="alert">
          <strong>{status === 'failed' ? 'Why it failed' : 'Why it stopped'}</strong>
          <p className="prose">{error}</p>
        </div>
      )}
      {trigger && status !== 'done' && <OffNotice trigger={trigger} />}
      {status === 'waiting' && asked && cardOf(asked)}
      {aftermath}
      <div className="sheet padded">
        <Details
          of={{
            Status: (
              <span role="status">
                <StatusBadge status={status} />
              </span>
            ),
            Trigger: trigger && <a href={`#/triggers/${botId}/${trigger.id}`}>{trigger.name}</a>,
            Arrived: <Time at={created_at} />,
            Took: finished_at && between(created_at, finished_at),
            Tokens: amount(run.usage.total_tokens),
          }}
        />
      </div>
      {status === 'queued' && trigger?.enabled && (
        <p className="hint">
          It starts after the runs ahead of it, unless <a href={`#/bots/${botId}/limits`}>today’s budget</a> is spent.
        </p>
      )}
      {answer && (
        <Section title="Answer">
          <p className="prose">{answer}</p>
        </Section>
      )}
      {run.steps.length > 0 && (
        <Section title="Steps">
          <Steps run={run} />
        </Section>
      )}
      <Section title="Input" actions={body && <CopyButton text={body} about="the signal’s body" />}>
        <p className="prose">{task}</p>
        {body && <LongText of={body} />}
      </Section>
    </Page>
  );
}

export function RunPage({ botId, id }: { botId: string; id: string }): ReactNode {
  const back: [string, string] = [`/runs?bot=${botId}`, 'Runs'];
  return (
    <Subject of={useLive<Run>(botApi(botId, 'runs', id), ['runs'])} back={back}>
      {(run) => <Shown botId={botId} run={run} back={back} />}
    </Subject>
  );
}
