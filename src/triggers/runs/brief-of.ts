import { botInstructions } from '../../agent/bot-instructions.ts';
import type { Brief } from '../../agent/create-agent.ts';
import type { Message } from '../../agent/language-model.ts';
import type { Core } from '../../core.ts';
import type { Database } from '../../db/schema.ts';
import type { Bot } from '../../protocol/bots.ts';
import { inWords } from '../../settings/local-time.ts';
import { readPrompt } from '../../settings/read-prompt.ts';
import type { StoredTrigger } from '../stored-trigger.ts';
import { messagesOf, stepsOf } from './steps.ts';
import { inputOf, type StoredRun } from './stored-run.ts';

const BUILDER_EXCHANGES = 6;
const BUILDER_MEMORY_MS = 3_600_000;
const PROMPTS = { owner: 'builder', task: 'task', caller: 'caller' };

async function builderHistory(db: Database, run: StoredRun): Promise<Message[]> {
  const latest = await db
    .selectFrom('runs')
    .select(['id', 'task', 'created_at'])
    .where('trigger_id', '=', run.trigger_id)
    .where('stage', '=', 'done')
    .where('seq', '<', run.seq)
    .orderBy('seq', 'desc')
    .limit(BUILDER_EXCHANGES)
    .execute();
  const since = Date.parse(run.created_at) - BUILDER_MEMORY_MS;
  const earlier = latest.filter(({ created_at }) => Date.parse(created_at) > since).reverse();
  const steps = await stepsOf(
    db,
    earlier.map(({ id }) => id),
  );
  return earlier.flatMap(({ id, task }) => [{ role: 'user', text: task }, ...messagesOf(steps.get(id) ?? [])]);
}

/** What the agent is told at the start of a run. */
export async function briefOf(
  { db, settings }: Pick<Core, 'db' | 'settings'>,
  run: StoredRun,
  bot: Bot,
  trigger: StoredTrigger | undefined,
): Promise<Brief> {
  const { audience } = run;
  const zone = settings.get('TIME_ZONE');
  const times = { now: inWords(Date.now(), zone), arrived: inWords(Date.parse(run.created_at), zone), zone };
  const input: Message = { role: 'user', text: inputOf(run), untrusted: run.body !== null };
  const building = audience === 'owner';
  return {
    scope: { audience, bot, granted: trigger?.fields.tools, sessionId: building ? run.id : undefined },
    instructions: [botInstructions(bot), { access: 'open', text: readPrompt(`triggers/${PROMPTS[audience]}`, times) }],
    messages: [...(building ? await builderHistory(db, run) : []), input],
    background: true,
  };
}
