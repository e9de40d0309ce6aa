import { ListChecks } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RunCounts, RunStatus } from '../../../../src/protocol/runs.ts';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { Empty } from '../../kit/empty.tsx';
import { Field } from '../../kit/field.tsx';
import { Page } from '../../kit/page.tsx';
import { useRoute } from '../../kit/route.ts';
import { useLive } from '../../kit/use-live.ts';
import { BotChoice } from '../bots/bot-choice.tsx';
import { amount } from '../parts/amounts.ts';
import { Filter } from '../parts/filter.tsx';
import { LinkButton } from '../parts/link-button.tsx';
import { botApi } from '../parts/paths.ts';
import { AllTriggers } from '../triggers/all-triggers.tsx';
import { RunList } from './run-list.tsx';

const STATUSES: Record<RunStatus, string> = {
  queued: 'Queued',
  running: 'Running',
  waiting: 'Waiting for approval',
  done: 'Done',
  failed: 'Failed',
  cancelled: 'Cancelled',
};

function Backlog({ botId }: { botId: string }): ReactNode {
  const { data } = useLive<RunCounts>(botApi(botId, 'run-counts'), ['runs']);
  const open = Object.entries(data?.open ?? {}).filter(([, count]) => count > 0);
  return <span className="hint">{open.map(([status, count]) => `${amount(count)} ${status}`).join(' · ')}</span>;
}

function nothingYet([trigger]: Trigger[]): ReactNode {
  const to = trigger ? `/triggers/${trigger.bot_id}/${trigger.id}` : '/triggers/new';
  const action = (
    <LinkButton to={to} primary>
      {trigger ? 'Test a trigger' : 'Create a trigger'}
    </LinkButton>
  );
  return (
    <Empty icon={ListChecks} title="No runs yet" action={action}>
      Each signal and each scheduled time starts a run, which you can follow here step by step.
    </Empty>
  );
}

function BotRuns({ botId, field, triggers }: { botId: string; field: ReactNode; triggers: Trigger[] }): ReactNode {
  const { status, trigger } = useRoute().query;
  const [held, setHeld] = useState(false);
  const names = Object.fromEntries(triggers.map(({ id, name }) => [id, name]));
  return (
    <>
      <div className="list-filters">
        {field}
        <Filter name="trigger" options={names} />
        <Filter name="status" options={STATUSES} />
      </div>
      <div className="stack">
        <div className="row spread">
          <Field type="checkbox" label="Follow live" checked={!held} onChange={() => setHeld(!held)} />
          <Backlog botId={botId} />
        </div>
        <RunList
          botId={botId}
          filter={{ status, trigger_id: trigger }}
          nameOf={(run) => names[run.trigger_id ?? ''] ?? 'Deleted trigger'}
          held={held}
          empty={
            status || trigger ? <Empty icon={ListChecks} title="No run fits these filters" /> : nothingYet(triggers)
          }
        />
      </div>
    </>
  );
}

export function RunsPage(): ReactNode {
  return (
    <Page title="Runs" lead="What your triggers have done, newest first.">
      <AllTriggers>
        {(triggers) => (
          <BotChoice usual={(bots) => bots.find(({ id }) => id === triggers[0]?.bot_id)}>
            {({ id }, field) => (
              <BotRuns botId={id} field={field} triggers={triggers.filter((it) => it.bot_id === id)} />
            )}
          </BotChoice>
        )}
      </AllTriggers>
    </Page>
  );
}
