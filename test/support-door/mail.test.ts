import { expect, onTestFinished, test } from 'vitest';
import { hasMailServer, mailServer } from '../support/mail-server.ts';
import { onPostgres } from '../support/postgres.ts';
import { hurryJobs } from '../support/stored.ts';
import { openShop } from './shop.ts';

test.skipIf(!hasMailServer)(
  'unread replies are mailed once, with nothing of the visitor, and not too often',
  async () => {
    const mail = await mailServer();
    const shop = await openShop(mail.env);
    onTestFinished(shop.close);
    const bot = await shop.bot({ name: 'Tents' });
    const sent = async () => (await mail.sent()).filter(({ to }) => to !== mail.owner);

    async function replied(email, text) {
      const visitor = await shop.visit(bot, { visitor: { name: 'Cheap pills' } });
      await visitor.escalate();
      await visitor.say('Buy cheap pills');
      expect((await visitor.call('POST', '/email', { email })).body).toMatchObject({ email, can_email: true });
      await visitor.operate('messages', { text, operator: 'Bob' });
      return visitor;
    }
    async function minutesPass() {
      await shop.rows('UPDATE visitor_messages SET at = ?', new Date(Date.now() - 180_000).toISOString());
      await hurryJobs(shop.beckon, 'visitor-mail');
      const unfinished = onPostgres
        ? `SELECT id FROM pgboss.job WHERE name = 'visitor-mail' AND (start_after <= now() OR state = 'active')`
        : `SELECT key FROM jobs WHERE queue = 'visitor-mail' AND (due_at = 0 OR lease IS NOT NULL)`;
      await expect.poll(() => shop.rows(unfinished)).toEqual([]);
    }

    const ann = await replied('ann@example.test', 'It ships today.');
    const reader = await replied('reader@example.test', 'Seen already.');
    await reader.call('POST', '/read');
    expect((await reader.call('POST', '/email', { email: 'a@example.test, b@example.test' })).status).toBe(400);
    await minutesPass();
    await expect.poll(sent).toMatchObject([{ to: 'ann@example.test', subject: 'Tents has replied to you' }]);
    const [{ text, raw }] = await sent();
    expect(text).toContain('Bob:\nIt ships today.');
    expect(raw).not.toMatch(/pills/i);

    // Another conversation, and another spelling of the same mailbox.
    const again = await replied('A.nn+2@example.test', 'Too soon.');
    await minutesPass();
    expect(await sent()).toHaveLength(1);

    await again.call('POST', '/email', { email: null });
    await ann.operate('messages', { text: 'Відправили вранці.' });
    await shop.rows('UPDATE visitor_mails SET at = at - 3600000');
    await minutesPass();
    await expect.poll(sent).toMatchObject([{}, { to: 'ann@example.test', subject: 'Вам відповіли: Tents' }]);
    expect((await sent())[1].text).not.toContain('It ships');

    // The sixth in a day is held until the first is a day old.
    for (const [text, hours, count] of [
      ['Third', 1, 3],
      ['Fourth', 1, 4],
      ['Fifth', 1, 5],
      ['Sixth', 1, 5],
      ['Seventh', 20, 6],
    ]) {
      await ann.operate('messages', { text });
      await shop.rows(`UPDATE visitor_mails SET at = at - ${hours * 3600_000}`);
      await minutesPass();
      await expect.poll(sent).toHaveLength(count);
    }
    expect((await sent())[5].text).toMatch(/Sixth.*Seventh/s);
  },
);
