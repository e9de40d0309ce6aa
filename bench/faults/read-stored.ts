import type { Delivery } from '../../src/protocol/deliveries.ts';
import type { Run } from '../../src/protocol/runs.ts';
import type { ChatMessage, SessionSummary } from '../../src/protocol/support.ts';
import type { Door } from './door.ts';
import type { Stored } from './evidence.ts';
import type { Shop } from './shop.ts';

export async function readStored(door: Door, shop: Shop): Promise<Stored> {
  const messages: Stored['messages'] = {};
  for (const { session_id } of await door.list<SessionSummary>('/v1/dashboard/sessions')) {
    const path = `/v1/dashboard/sessions/${session_id}`;
    messages[session_id] = (await door.insist<{ messages: ChatMessage[] }>({ method: 'GET', path })).body.messages;
  }
  return {
    runs: await door.list<Run>(`${shop.path}/runs`),
    deliveries: (await door.list<Delivery>(`${shop.path}/deliveries`)).reverse(),
    messages,
  };
}
