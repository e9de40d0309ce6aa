import { Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { Badge } from '../../kit/badge.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { amount } from '../parts/amounts.ts';
import { LinkButton } from '../parts/link-button.tsx';
import { AllTriggers } from './all-triggers.tsx';
import { describeSchedule } from './describe-schedule.ts';
import { OffNotice } from './off-notice.tsx';
import { TriggerBadge } from './trigger-badge.tsx';
import { TriggersFrame } from './triggers-frame.tsx';

const named = ({ id, bot_id, name, schedule }: Trigger): ReactNode => (
  <>
    <a href={`#/triggers/${bot_id}/${id}`}>{name}</a>
    <p className="hint">{schedule ? describeSchedule(schedule) : 'When a signal arrives'}</p>
  </>
);

const standing = (trigger: Trigger): ReactNode => (
  <div className="row">
    <TriggerBadge trigger={trigger} />
    {trigger.queued_runs > 0 && <Badge>{amount(trigger.queued_runs)} queued</Badge>}
    {trigger.secret_unseen && <Badge tone="accent">Secret to collect</Badge>}
  </div>
);

const next = ({ next_run_at }: Trigger): ReactNode => next_run_at && <Time at={next_run_at} />;

function listed(triggers: Trigger[], bots: Bot[]): ReactNode {
  if (triggers.length === 0) {
    return (
      <Empty
        icon={Zap}
        title="No triggers yet"
        action={<LinkButton to="/triggers/builder">Describe one to the builder</LinkButton>}
      >
        Say what should happen, such as “tell me when an order is delayed”, and get an address for your systems to call.
      </Empty>
    );
  }
  const paused = triggers.filter(({ paused_reason }) => paused_reason);
  const botOf = ({ bot_id }: Trigger): ReactNode => (
    <span className="bot-name">{bots.find(({ id }) => id === bot_id)?.name}</span>
  );
  return (
    <>
      {paused.map((trigger) => (
        <OffNotice key={trigger.id} trigger={trigger} />
      ))}
      <Table
        label="Triggers"
        rows={triggers}
        columns={{
          name: named,
          status: standing,
          ...(bots.length > 1 && { bot: botOf }),
          ...(triggers.some(next) && { next }),
        }}
      />
    </>
  );
}

export function TriggersPage(): ReactNode {
  return (
    <TriggersFrame>
      <AllTriggers>{listed}</AllTriggers>
    </TriggersFrame>
  );
}
