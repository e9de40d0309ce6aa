import { setTimeout as sleep } from 'node:timers/promises';
import type { Trigger } from '../../src/protocol/triggers.ts';
import type { Door } from './door.ts';
import { ACTION } from './outside.ts';

const TRIGGERS = {
  ordered: {},
  parallel: { parallel: true, dedupe_header: 'X-Event-Id' },
  waiting: { response_mode: 'wait' },
};
export type Lane = keyof typeof TRIGGERS;

/** A public bot with a trigger of each kind. */
export interface Shop {
  botId: string;
  /** The bot's place in the API. */
  path: string;
  triggers: Record<Lane, { id: string; secret: string }>;
}

/** `target` is the outside servers' address. Without `acting`, the bot has no outward tool. */
export async function openShop(door: Door, target: string, acting: boolean): Promise<Shop> {
  const create = async (path: string, body: object): Promise<Shop['triggers'][Lane]> =>
    (await door.insist<Shop['triggers'][Lane]>({ path, body })).body;
  const events = `http://${target}/events`;
  const tools = acting ? [ACTION] : [];
  const { id: botId } = await create('/v1/dashboard/bots', {
    name: 'Shop',
    public_chat: true,
    handoff_webhook_url: events,
    daily_token_budget: 1e12,
    sessions_per_minute: 1e6,
    messages_per_minute: 1e6,
  });
  const path = `/v1/dashboard/bots/${botId}`;
  if (acting) {
    const parameters = { type: 'object', properties: { mark: { type: 'string' } } };
    const action = { name: ACTION, description: 'Updates the CRM.', method: 'POST', parameters };
    await create(`${path}/actions`, { ...action, url: `http://${target}/action` });
    await door.insist({ method: 'PATCH', path, body: { visitor_tools: tools } });
  }
  const trigger = (name: Lane): Promise<Shop['triggers'][Lane]> =>
    create(`${path}/triggers`, { name, task: 'Answer with one word.', tools, result_url: events, ...TRIGGERS[name] });
  return {
    botId,
    path,
    triggers: {
      ordered: await trigger('ordered'),
      parallel: await trigger('parallel'),
      waiting: await trigger('waiting'),
    },
  };
}

/** Turns paused triggers on again, as their owner would. It ends by failing, once the door is closed. */
export async function keepEnabled(door: Door, { path }: Shop): Promise<never> {
  for (; ; await sleep(1000)) {
    for (const { id, enabled } of await door.list<Trigger>(`${path}/triggers`)) {
      if (!enabled) await door.insist({ method: 'PATCH', path: `${path}/triggers/${id}`, body: { enabled: true } });
    }
  }
}
