import type { Core } from '../core.ts';
import { wholeNumber } from '../settings/whole-number.ts';
import type { Outbox } from '../webhooks/open-outbox.ts';
import { createBuilder } from './builder/builder.ts';
import { builderRoute } from './builder/builder-route.ts';
import { triggerTools } from './builder/trigger-tools.ts';
import { approvalRoutes } from './runs/approval-routes.ts';
import { approvalTools } from './runs/approval-tools.ts';
import { createApprovals } from './runs/approvals.ts';
import { createAwaitRun } from './runs/await-run.ts';
import { createLedger } from './runs/ledger.ts';
import { createPace } from './runs/pace.ts';
import { pruneRuns } from './runs/prune-runs.ts';
import { createRunLog } from './runs/run-log.ts';
import { runRoutes } from './runs/run-routes.ts';
import { workOnRuns } from './runs/work-on-runs.ts';
import { reminderRoutes } from './schedules/reminder-routes.ts';
import { reminderTools } from './schedules/reminder-tools.ts';
import { openReminders } from './schedules/reminders.ts';
import { workOnSchedules } from './schedules/work-on-schedules.ts';
import { hookRoute } from './signals/hook-route.ts';
import { createIntake } from './signals/intake.ts';
import { createTriggerCache } from './signals/trigger-cache.ts';
import { createBotState } from './state/bot-state.ts';
import { stateRoutes } from './state/state-routes.ts';
import { stateTools } from './state/state-tools.ts';
import { triggerRoutes } from './trigger-routes.ts';
import { createTriggers } from './triggers.ts';

/** Signals, schedules, reminders, their runs, and the builder. */
export function openTriggers(core: Core, { outbox }: { outbox: Outbox }): void {
  const { agent, listeners } = core;
  const ledger = createLedger(core, outbox);
  const triggers = createTriggers(core, ledger);
  const pace = createPace();
  const intake = createIntake(core, ledger, pace);
  const approvals = createApprovals(core, ledger);
  const awaitRun = createAwaitRun(core, ledger);
  const runLog = createRunLog(core, ledger);
  const builder = createBuilder(core, { ledger, triggers, approvals, awaitRun });
  const state = createBotState(core);
  const reminders = openReminders(core);

  const limitMs = wholeNumber(core.env, 'BECKON_RUN_SECONDS', 600, [1, 99_999]) * 1000;
  workOnRuns({ core, ledger, approvals, limitMs }, pace);
  workOnSchedules(core, ledger);
  pruneRuns(core);

  agent.equip(reminderTools(reminders, core.settings));
  agent.equip(triggerTools(core, triggers, runLog));
  agent.equip(approvalTools(approvals));
  agent.equip(stateTools(state));

  hookRoute(listeners.public, { triggerOf: createTriggerCache(core), intake, awaitRun, drain: core.drain });
  listeners.dashboard((app) => {
    triggerRoutes(app, triggers, intake);
    runRoutes(app, runLog);
    approvalRoutes(app, approvals, builder);
    builderRoute(app, builder);
    stateRoutes(app, state, core.bots);
    reminderRoutes(app, reminders);
  });
}
