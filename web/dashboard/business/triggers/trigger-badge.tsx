import type { ReactNode } from 'react';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { Badge } from '../../kit/badge.tsx';

export function TriggerBadge({ trigger: { enabled, paused_reason } }: { trigger: Trigger }): ReactNode {
  if (enabled) return <Badge tone="good">On</Badge>;
  return paused_reason ? <Badge tone="bad">Paused</Badge> : <Badge>Off</Badge>;
}
