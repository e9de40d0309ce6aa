import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { hurryJobs } from '../support/stored.ts';
import { openShop } from './shop.ts';

test("sends that fail do not count against a mailbox's five a day", async () => {
  let attempts = 0;
  const down = createServer((socket) => {
    attempts++;
    socket.on('error', () => {}).end('421 Try again later\r\n');
  });
  await once(down.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void down.close());
  const shop = await openShop({ BECKON_SMTP_URL: `smtp://127.0.0.1:${down.address().port}?from=shop@example.test` });
  onTestFinished(shop.close);
  const visitor = await shop.visit(await shop.bot());
  await visitor.escalate();
  await visitor.call('POST', '/email', { email: 'ann@example.test' });
  await visitor.operate('messages', { text: 'It ships today.' });
  await shop.rows('UPDATE visitor_messages SET at = ?', new Date(Date.now() - 180_000).toISOString());

  await expect.poll(() => hurryJobs(shop.beckon, 'visitor-mail').then(() => attempts)).toBeGreaterThan(1);
  await expect.poll(() => shop.rows('SELECT at FROM visitor_mails')).toEqual([]);
});
