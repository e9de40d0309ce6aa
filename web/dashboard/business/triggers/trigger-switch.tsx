import type { ReactNode } from 'react';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { botApi } from '../parts/paths.ts';

export function TriggerSwitch({ trigger: { id, bot_id, name, enabled } }: { trigger: Trigger }): ReactNode {
  return (
    <ActionButton
      label={enabled ? 'Turn off' : 'Turn back on'}
      about={name}
      primary={!enabled}
      onClick={() => request('PATCH', botApi(bot_id, 'triggers', id), { enabled: !enabled })}
    />
  );
}
