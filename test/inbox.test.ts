import { createHmac } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible } from './support/axe.ts';
import { browserForTest, chromiumPath } from './support/browser.ts';
import { openShop } from './support-door/shop.ts';
import { openInbox } from './widget-site.ts';

describe.skipIf(!chromiumPath)('the inbox', () => {
  let shop;
  let bot;
  beforeAll(async () => {
    shop = await openShop();
    bot = await shop.bot();
    return shop.close;
  });

  const newKey = async (name) => (await shop.owner('POST', '/keys', { name, role: 'operator' })).body;

  async function waiting(name, text, visitor_signature = undefined) {
    const visitor = await shop.visit(bot, { visitor: { name }, visitor_signature });
    await visitor.escalate();
    await visitor.say(text);
    return visitor;
  }

  test('tells of a waiting visitor by list, title and notification, and keeps two operators in sync', async () => {
    const profile = await browserForTest({ permissions: ['notifications'] });
    await profile.addInitScript(() => {
      window.shown = [];
      window.Notification = new Proxy(Notification, {
        construct: (Real, args) => window.shown[window.shown.push(new Real(...args)) - 1],
      });
    });
    const bob = await openInbox(shop, profile, await newKey('Bob'));
    const owner = await openInbox(shop, profile);
    for (const one of [bob, owner]) await one.sees('Nobody is waiting.');

    const signature = createHmac('sha256', bot.visitor_secret).update('\nAnn\n').digest('hex');
    const ann = await waiting('Ann', 'Where is my tent?', signature);
    await owner.row('1 unread').getByLabel('Verified').waitFor();
    await expect.poll(() => bob.page.title()).toBe('(1) Inbox · Beckon');
    const lastShown = () => bob.page.evaluate(() => window.shown.map(({ title, body }) => `${title}: ${body}`).at(-1));
    await expect.poll(lastShown).toBe('Ann is waiting: Where is my tent?');
    await bob.page.evaluate(() => window.shown.at(-1).onclick());
    await bob.sees('Verified by the site');
    expect(bob.page.url()).toContain(`/inbox#${ann.id}`);
    await owner.row('unread').waitFor({ state: 'detached' });
    expect(await bob.button('Delete conversation').count()).toBe(0);

    await bob.button('Take over').click();
    await owner.row('Bob').click();
    await owner.sees('Bob has this conversation.');
    await bob.reply('Let me look.');
    await owner.button('Take over').click();
    await owner.button('Take it').click();
    await bob.sees('Owner has this conversation.');
    await owner.reply('It ships today.');
    await expect.poll(bob.bubbles).toEqual(['Where is my tent?', 'Let me look.', 'It ships today.']);
    await expectAccessible(owner.page);

    await owner.button('Resolve').click();
    await bob.sees('Nobody is waiting.');
    expect(await bob.page.title()).toBe('Inbox · Beckon');
    await owner.button('Delete conversation').click();
    await owner.button('Delete').click();
    await bob.sees('That conversation no longer exists.');
  });

  test('asks for a key on the public listener, and again once it is revoked', async () => {
    const visitor = await waiting('Keyed', 'A private matter');
    const { id, key } = await newKey('Cat');
    const profile = await browserForTest({ colorScheme: 'dark' });
    const cat = await openInbox(shop, profile, { key: 'wrong', sid: visitor.id });
    await cat.sees('That key is wrong');
    await expectAccessible(cat.page);
    await cat.page.getByLabel('Key').fill(key);
    await cat.button('Sign in').click();
    await cat.sees('Not verified');
    await cat.page.reload();
    await expect.poll(cat.bubbles).toEqual(['A private matter']);
    await expectAccessible(cat.page);

    await shop.owner('DELETE', `/keys/${id}`);
    await cat.sees('has been revoked');
    expect(await cat.page.content()).not.toContain('A private matter');
    await visitor.operate('resolve');
  });

  test('works by keyboard, keeps a draft for each conversation, and fits a phone', async () => {
    const visitors = [await waiting('Dan', 'first in line'), await waiting('Eve', 'x'.repeat(300))];
    const inbox = await openInbox(shop, await browserForTest());
    const { page } = inbox;
    await page.getByLabel('Visitors see you as').fill('Olena');
    await page.keyboard.press('Enter');
    await inbox.row('Eve').waitFor();
    await page.keyboard.press('j');
    await expect.poll(inbox.bubbles).toEqual(['first in line']);
    await page.keyboard.type('rjust a moment');
    for (const key of ['Escape', 'ArrowDown']) await page.keyboard.press(key);
    await expect.poll(inbox.bubbles).toEqual(['x'.repeat(300)]);
    expect(await inbox.field.inputValue()).toBe('');
    await page.goBack();
    await expect.poll(() => inbox.field.inputValue()).toBe('just a moment');
    await inbox.field.press('Enter');
    await expect.poll(() => shop.get(`/sessions/${visitors[0].id}`)).toMatchObject({ assignee: 'Olena' });

    await page.setViewportSize({ width: 340, height: 640 });
    await inbox.button('Back to the list').click();
    await inbox.row('Eve').click();
    await inbox.field.waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(340);
    for (const visitor of visitors) await visitor.operate('resolve');
  });

  test('recovers after the server is killed, and sends the replies written meanwhile once, in order', async () => {
    const visitor = await waiting('Fay', 'Anyone?');
    const inbox = await openInbox(shop, await browserForTest(), { sid: visitor.id });
    await expect.poll(inbox.bubbles).toEqual(['Anyone?']);
    const port = new URL(shop.beckon.url).port;
    await shop.beckon.stop('SIGKILL');
    await inbox.sees('Reconnecting');
    for (const text of ['Here.', 'Still here.']) await inbox.reply(text);
    await inbox.sees('Not sent.');

    await shop.crashAndRestart({ BECKON_PORT: port });
    await waiting('Gus', 'Me too');
    await inbox.row('Me too').waitFor();
    const replies = async () => (await visitor.lines()).filter((line) => line.startsWith('operator'));
    await expect.poll(replies).toEqual(['operator: Here.', 'operator: Still here.']);
    await expect.poll(inbox.bubbles).toEqual(['Anyone?', 'Here.', 'Still here.']);
    expect(await inbox.page.getByText('Reconnecting').count()).toBe(0);
  });
});
