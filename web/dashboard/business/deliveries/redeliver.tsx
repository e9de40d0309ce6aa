import type { ReactNode } from 'react';
import type { Delivery } from '../../../../src/protocol/deliveries.ts';
import { inWords } from '../../../shared/in-words.ts';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { botApi } from '../parts/paths.ts';

export function Redeliver({ botId, delivery }: { botId: string; delivery: Delivery }): ReactNode {
  const path = botApi(botId, 'deliveries', delivery.id, 'retry');
  return <ActionButton label="Redeliver" about={inWords(delivery.event)} onClick={() => request('POST', path)} />;
}
