import type { Selectable } from 'kysely';
import type { Core } from '../../core.ts';
import { newId } from '../../db/new-id.ts';
import { pageOf } from '../../db/page-of.ts';
import type { Database, Tables } from '../../db/schema.ts';
import type { Page, PageQuery } from '../../protocol/page.ts';
import type { Reminder, Schedule } from '../../protocol/triggers.ts';
import { HttpError } from '../../server/http-error.ts';
import { checkSchedule } from './check-schedule.ts';
import { nextTime } from './next-time.ts';

/** Those that are still to come. Changes are published on the `reminders` topic. */
export interface Reminders {
  list(query: PageQuery): Promise<Page<Reminder>>;
  create(text: string, schedule: Schedule): Promise<Reminder>;
  /** Fails with a 404. */
  cancel(id: string): Promise<void>;
}

const toReminder = ({ id, text, schedule, due_at, created_at }: Selectable<Tables['reminders']>): Reminder => ({
  id,
  text,
  schedule: JSON.parse(schedule),
  due_at: new Date(due_at).toISOString(),
  created_at,
});

export function openReminders({ db, commit, queue, bus, notify, settings }: Core): Reminders {
  const remove = (trx: Database, id: string) => trx.deleteFrom('reminders').where('id', '=', id).executeTakeFirst();

  async function deliver(trx: Database, id: string): Promise<number | undefined> {
    const row = await trx.selectFrom('reminders').selectAll().where('id', '=', id).executeTakeFirst();
    if (!row || row.due_at > Date.now()) return row?.due_at;
    await notify(trx, 'reminder', row.text);
    const due_at = nextTime(JSON.parse(row.schedule), Date.now());
    await (due_at ? trx.updateTable('reminders').set({ due_at }).where('id', '=', id).execute() : remove(trx, id));
    return due_at;
  }

  queue.work('reminders', 8, async (job) => {
    const next = await job.commit((trx) => deliver(trx, job.key));
    bus.publish('reminders', job.key);
    return next;
  });

  return {
    list: (query) => pageOf(db.selectFrom('reminders').selectAll(), query, toReminder),
    async create(text, given) {
      const schedule = checkSchedule(given, settings.get('TIME_ZONE'));
      const due_at = 'at' in schedule ? Date.parse(schedule.at) : (nextTime(schedule, Date.now()) as number);
      const id = newId('rem');
      const values = { id, text, due_at, schedule: JSON.stringify(schedule), created_at: new Date().toISOString() };
      const row = await commit(async (trx) => {
        await queue.enqueue(trx, 'reminders', id, due_at);
        return trx.insertInto('reminders').values(values).returningAll().executeTakeFirstOrThrow();
      });
      bus.publish('reminders', id);
      return toReminder(row);
    },
    async cancel(id) {
      const { numDeletedRows } = await commit((trx) => remove(trx, id));
      if (!numDeletedRows) throw new HttpError(404, 'There is no reminder with this id. It may have been delivered.');
      bus.publish('reminders', id);
    },
  };
}
