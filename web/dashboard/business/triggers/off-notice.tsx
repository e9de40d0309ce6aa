import type { ReactNode } from 'react';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { counted } from '../parts/amounts.ts';
import { TriggerSwitch } from './trigger-switch.tsx';

/** Why a trigger is not running, and the way to start it. Nothing while it is on. */
export function OffNotice({ trigger }: { trigger: Trigger }): ReactNode {
  const { id, bot_id, name, enabled, paused_reason, queued_runs } = trigger;
  return (
    !enabled && (
      <div className="callout section-head">
        <div>
          <strong>
            “{name}” is {paused_reason ? 'paused' : 'off'}
          </strong>
          <p>{paused_reason}</p>
          <p>
            New signals are refused. {queued_runs > 0 && `It has kept ${counted(queued_runs, 'queued run')}. `}
            {paused_reason && <a href={`#/runs?bot=${bot_id}&trigger=${id}&status=failed`}>See the failed runs</a>}
          </p>
        </div>
        <TriggerSwitch trigger={trigger} />
      </div>
    )
  );
}
