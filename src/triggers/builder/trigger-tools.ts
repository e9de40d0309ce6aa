import { z } from 'zod';
import type { Scope } from '../../agent/audiences.ts';
import { defineTool, type Tool } from '../../agent/tool.ts';
import type { Occasion, Toolbox } from '../../agent/toolbox.ts';
import type { Core } from '../../core.ts';
import { schedule, type Trigger, triggerFields } from '../../protocol/triggers.ts';
import { inWords } from '../../settings/local-time.ts';
import { readPrompt } from '../../settings/read-prompt.ts';
import { concerns, isBuilder } from '../concerns.ts';
import { pickOne } from '../pick-one.ts';
import type { RunLog } from '../runs/run-log.ts';
import type { Triggers } from '../triggers.ts';
import { describeGrants, grantChoices, withoutFreeTools } from './describe-grants.ts';

const TOPIC = /trigger|signal|webhook|schedul|automat|\bruns\b|run log|\b(last|latest|failed) run\b/i;
const CREATING = /trigger|signal|webhook|automat|\bevery (\w*day|morning|evening|night|hour|week|month)/i;
const RUNS_SHOWN = 10;

const { name, task, response_mode, tools } = triggerFields.shape;
/** Flat, since the union and its date pattern would cost every spoken turn hundreds of tokens. */
const timing = z
  .object({ cron: z.string(), time_zone: z.string(), at: z.string().describe('Once, as 2030-05-01T09:00') })
  .partial();
const fields = z.object({
  name,
  task: task.describe('What to do each time, as an instruction'),
  response_mode: response_mode.optional(),
  tools: tools.optional().describe('Outward tools that it may use unasked'),
  schedule: timing.nullish(),
});
const which = z.string().describe("The trigger's name or id");

function scheduleOf(given: z.infer<typeof timing> | null | undefined): Trigger['schedule'] {
  if (!given?.cron && !given?.at) return null;
  const parsed = schedule.safeParse(
    given.cron ? { cron: given.cron, time_zone: given.time_zone || undefined } : { at: given.at },
  );
  if (!parsed.success) throw new Error(`schedule ${parsed.error.issues[0]?.message}`);
  return parsed.data;
}

const granting = ({ tools }: { tools?: string[] }): string =>
  tools?.length ? `, and let it use ${tools.join(', ')} without asking` : '';

/** The builder's tools, which the owner has in live talk too. */
export function triggerTools({ agent, settings }: Core, triggers: Triggers, log: RunLog): Toolbox {
  const all = async ({ bot }: Scope): Promise<Trigger[]> => (await triggers.list(bot.id, { limit: 1000 })).items;
  const pick = async (scope: Scope, wanted: string): Promise<Trigger> =>
    pickOne(await all(scope), wanted, (trigger) => trigger.name);
  const timeOf = (at: string): string => inWords(Date.parse(at), settings.get('TIME_ZONE'));

  function describe(trigger: Trigger): string {
    const state = trigger.enabled ? 'on' : trigger.paused_reason ? 'paused after five failures' : 'paused';
    const next = trigger.next_run_at ? ` It runs next on ${timeOf(trigger.next_run_at)}.` : '';
    return `"${trigger.name}" (${trigger.id}) is ${state}, in ${trigger.response_mode} mode.${next}`;
  }

  const create = defineTool({
    name: 'create_trigger',
    description: 'Lets a signal from my system, or a schedule, wake the agent to do a task.',
    access: 'manage',
    input: fields,
    intent: (args) => `create the trigger "${args.name}"${granting(args)}`,
    async run({ tools: needed = [], response_mode = 'acknowledge', ...args }, { scope }) {
      const catalogue = await agent.catalogue(scope.bot);
      const given = {
        ...args,
        response_mode,
        schedule: scheduleOf(args.schedule),
        tools: withoutFreeTools(catalogue, response_mode, needed),
      };
      // A schedule needs no secret, so none is put on the screen for it.
      const reveal = given.schedule ? undefined : scope.reveal;
      const { trigger, shown } = await triggers.create(
        scope.bot.id,
        given,
        reveal ? undefined : (scope.sessionId ?? ''),
      );
      reveal?.(shown);
      const where =
        reveal || isBuilder(scope)
          ? "Its address, its secret and a curl example are on the owner's screen, this once: they should save them now."
          : 'The owner can see its address and its secret, once, in the dashboard under Triggers.';
      return `Created. ${describe(trigger)} ${given.schedule ? '' : where} ${describeGrants(catalogue, response_mode, needed)}`;
    },
  });

  const update = defineTool({
    name: 'update_trigger',
    description: 'Changes a trigger, pauses it (enabled: false) or turns it back on.',
    access: 'manage',
    input: fields.partial().extend({ trigger: which, enabled: z.boolean().optional() }),
    intent: (args) => `${args.enabled === false ? 'pause' : 'change'} the trigger "${args.trigger}"${granting(args)}`,
    async run({ trigger, tools: needed, schedule: timed, ...change }, { scope }) {
      const before = await pick(scope, trigger);
      const catalogue = await agent.catalogue(scope.bot);
      const mode = change.response_mode ?? before.response_mode;
      const after = await triggers.update(scope.bot.id, before.id, {
        ...change,
        ...(needed && { tools: withoutFreeTools(catalogue, mode, needed) }),
        ...(timed !== undefined && { schedule: scheduleOf(timed) }),
      });
      return `Changed. ${describe(after)} ${needed ? describeGrants(catalogue, mode, needed) : ''}`;
    },
  });

  const remove = defineTool({
    name: 'delete_trigger',
    description: 'Deletes a trigger for good.',
    access: 'manage',
    input: z.object({ trigger: which, cancel_queued_runs: z.boolean().optional() }),
    // Their senders were told that they are safe.
    alwaysAsks: (args) => args.cancel_queued_runs === true,
    intent: (args) =>
      `delete the trigger "${args.trigger}"${args.cancel_queued_runs ? ' and cancel its queued runs' : ''}`,
    async run(args, { scope }) {
      const trigger = await pick(scope, args.trigger);
      // It cannot be undone and nobody may have been asked, so a part of a name is not enough.
      if (![trigger.id, trigger.name.toLowerCase()].includes(args.trigger.trim().toLowerCase())) {
        throw new Error(`No trigger has exactly this name. Ask the owner whether they mean "${trigger.name}".`);
      }
      if (trigger.queued_runs && !args.cancel_queued_runs) {
        throw new Error(`It has ${trigger.queued_runs} queued runs. To delete it even so, set cancel_queued_runs.`);
      }
      await triggers.delete(scope.bot.id, trigger.id);
      return `"${trigger.name}" is deleted.`;
    },
  });

  const list = defineTool({
    name: 'list_triggers',
    description: 'Lists the triggers and schedules.',
    access: 'private',
    input: z.object({}),
    intent: () => 'look at your triggers',
    async run(_, { scope }) {
      const lines = (await all(scope)).map(
        (one) => `${describe(one)} ${JSON.stringify({ task: one.task, tools: one.tools, schedule: one.schedule })}`,
      );
      return lines.join('\n') || 'There are none.';
    },
  });

  const readRuns = defineTool({
    name: 'read_runs',
    description: "Shows the triggers' latest runs, with their answers and errors.",
    access: 'private',
    untrusted: true,
    input: z.object({ trigger: which.optional(), failed_only: z.boolean().optional() }),
    intent: () => 'read the run log',
    async run({ trigger, failed_only }, { scope }) {
      const trigger_id = trigger ? (await pick(scope, trigger)).id : undefined;
      const names = new Map((await all(scope)).map((one) => [one.id, one.name]));
      const { items } = await log.list(scope.bot.id, {
        limit: RUNS_SHOWN,
        trigger_id,
        status: failed_only ? 'failed' : '',
      });
      const lines = items.map((run) => {
        const used = run.steps.flatMap((step) => (step.type === 'tool' ? `${step.tool} (${step.status})` : []));
        const detail = { input: run.input.slice(-300), used, outcome: (run.answer ?? run.error)?.slice(0, 500) };
        return `${timeOf(run.created_at)}, "${names.get(run.trigger_id ?? '') ?? 'deleted'}", ${run.status}: ${JSON.stringify(detail)}`;
      });
      return lines.join('\n') || 'There are no such runs.';
    },
  });

  /** Read for the notes, so that a turn about other things does not pay for it. Without one, any listed tool asks. */
  const catalogues = new WeakMap<Occasion, Tool[]>();

  return {
    tools(occasion) {
      const unlisted = !concerns(occasion, TOPIC);
      const alwaysAsks = ({ tools = [] }: { tools?: string[] }): boolean =>
        withoutFreeTools(catalogues.get(occasion) ?? [], 'acknowledge', tools).length > 0;
      const others = [list, { ...update, alwaysAsks }, remove, readRuns];
      return [{ ...create, alwaysAsks }, ...others.map((tool) => ({ ...tool, unlisted }))];
    },
    async notes(occasion) {
      const { scope, messages } = occasion;
      const asked = messages.filter(({ role }) => role === 'user').slice(-2);
      const wanted = isBuilder(scope) || (scope.audience === 'owner' && asked.some(({ text }) => CREATING.test(text)));
      if (!wanted) return [];
      const catalogue = await agent.catalogue(scope.bot);
      catalogues.set(occasion, catalogue);
      const text = readPrompt('triggers/grants', grantChoices(catalogue));
      return [isBuilder(scope) ? { access: 'manage', text } : { access: 'manage', text, perTurn: true }];
    },
  };
}
