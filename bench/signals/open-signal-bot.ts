import type { Bot } from '../../src/protocol/bots.ts';
import type { RunCounts } from '../../src/protocol/runs.ts';
import { SIGNAL_TASK } from '../voice/paced-model.ts';

export const NO_BUDGET_LIMIT = 1e12;

export interface SignalBot {
  /** Calls a route under the bot's own. */
  call<Reply>(method: string, path: string, body?: object): Promise<Reply>;
  newTrigger(parallel: boolean): Promise<{ id: string; url: string; secret: string }>;
  /** Holds a trigger's queued runs, so that they take nothing from the next measure. */
  pause(trigger: { id: string }): Promise<unknown>;
  /** How many runs finish a second while `during` lasts. */
  runsPerSecond(during: () => Promise<unknown>): Promise<number>;
}

export async function openSignalBot(url: string): Promise<SignalBot> {
  async function api<Reply>(method: string, path: string, body?: object): Promise<Reply> {
    const request = { method, headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
    const response = await fetch(`${url}/v1/dashboard/bots${path}`, request);
    if (!response.ok) throw new Error(await response.text());
    return response.json() as Promise<Reply>;
  }
  const bot = await api<Bot>('POST', '', { name: 'Bench', daily_token_budget: NO_BUDGET_LIMIT });
  const call: SignalBot['call'] = (method, path, body) => api(method, `/${bot.id}${path}`, body);
  async function done(): Promise<number> {
    const { days } = await call<RunCounts>('GET', '/run-counts');
    return days.reduce((sum, day) => sum + (day.status === 'done' ? day.count : 0), 0);
  }
  return {
    call,
    newTrigger: (parallel) => call('POST', '/triggers', { task: SIGNAL_TASK, parallel }),
    pause: ({ id }) => call('PATCH', `/triggers/${id}`, { enabled: false }),
    async runsPerSecond(during) {
      const [before, start] = [await done(), performance.now()];
      await during();
      return Math.round((1000 * ((await done()) - before)) / (performance.now() - start));
    },
  };
}
