import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/folders.ts';
import { storageForTest } from '../../test/support/stored.ts';
import { createBus } from '../queue/bus.ts';
import { openSettings } from '../settings/settings.ts';
import { nextAnnouncement } from './next-announcement.ts';
import { createNotifications } from './notifications.ts';

test('every reminder of a long backlog is said once and in order, and so is the news between them', async () => {
  const { db, commit } = await storageForTest();
  const notifications = createNotifications({ db, commit, bus: createBus(), queue: { async enqueue() {} } });
  const reminders = Array.from({ length: 45 }, (_, index) => `Reminder ${index}.`);
  await commit(async (trx) => {
    await notifications.notify(trx, 'message', 'The parcel came.');
    for (const text of reminders) await notifications.notify(trx, 'reminder', text);
  });
  const settings = openSettings(scratchFolder(), {});
  let said = '';
  for (;;) {
    const announcement = await nextAnnouncement(notifications, settings, new Date(0));
    if (!announcement) break;
    said += announcement.words;
    await announcement.done();
  }
  expect(said.match(/Reminder \d+\./g)).toEqual(reminders);
  expect(said).toContain('The parcel came.');
});
