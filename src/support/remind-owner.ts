import type { Core } from '../core.ts';
import type { Job } from '../queue/queue.ts';
import type { EditSession } from './edit-session.ts';
import { findSession } from './session-rows.ts';
import { REMIND_AFTER_MS, tellOwner } from './tell-owner.ts';

/** The job that tells the owner once more of a handover that nobody has claimed. */
export async function remindOwner(core: Core, edit: EditSession, job: Job): Promise<number | undefined> {
  const target = await findSession(core.db, job.key);
  if (!target) return undefined;
  const bot = await core.bots.get(target.bot_id);
  return edit(
    target,
    async ({ trx, session }) => {
      if (!session.waiting_since || session.assignee || session.reminded) return undefined;
      const dueAt = Date.parse(session.waiting_since) + REMIND_AFTER_MS;
      if (dueAt > Date.now()) return dueAt;
      session.reminded = 1;
      await tellOwner(core, trx, session, bot);
    },
    job.commit,
  );
}
