import { createHmac } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { expectAccessible } from './support/axe.ts';
import { browserForTest, chromiumPath } from './support/browser.ts';
import { startReceiver } from './support/receiver.ts';
import { openShop } from './support-door/shop.ts';
import { openInbox, siteForTest } from './widget-site.ts';

let shop;
beforeAll(async () => {
  // An address is offered only once mail is set up. No test here waits long enough for any to be sent.
  const sink = await startReceiver();
  shop = await openShop({ BECKON_SMTP_URL: `smtp://${sink.target}` });
  return () => shop.close().finally(sink.close);
});
beforeEach(() => {
  shop.model.script = ({ said }) => `About ${said.split('\n').at(-1)}`;
});

const operate = (sid, action, body = undefined) => shop.owner('POST', `/sessions/${sid}/${action}`, body);

test('the public listener serves a small widget and an inbox that cannot be framed, and no other page', async () => {
  const widget = await shop.outside('GET', '/widget.js');
  expect(widget.body).toContain('beckon-chat');
  expect(gzipSync(widget.body).length).toBeLessThan(25_000);
  expect(widget.headers.get('content-encoding')).toMatch(/^(gzip|br)$/);
  const cached = { 'if-none-match': widget.headers.get('etag'), 'cache-control': 'max-age=0' };
  expect((await shop.outside('GET', '/widget.js', undefined, cached)).status).toBe(304);

  const inbox = await shop.outside('GET', '/inbox');
  expect(inbox.headers.get('content-security-policy')).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
  const [orbScript] = (await shop.beckon.get('/')).match(/\/assets\/index-[^"]+\.js/);
  for (const path of ['/', '/index.html', '/dashboard', orbScript, '/assets/..%2F..%2Findex.html']) {
    expect((await shop.outside('GET', path)).status, path).toBe(404);
  }
});

describe.skipIf(!chromiumPath)('in a browser, on another origin', () => {
  test('a visitor gets a sourced answer, then a person, and the receiver sees the three events in order', async () => {
    const site = await siteForTest(shop);
    await site.learn('Returns policy', 'You can return a tent within 30 days.');
    const rest = Promise.withResolvers();
    shop.model.script = () => ['Yes, within ', rest.promise, '**30 days**.'];
    const profile = await browserForTest();
    const visitor = await site.visit(profile);
    await visitor.button('Open chat').waitFor();
    expect(visitor.requests.filter((url) => url.includes('/v1/'))).toEqual([]);

    await visitor.open();
    await visitor.sees('Shop');
    expect(await site.sessions()).toEqual([]);
    await visitor.say('Can I return a tent?');
    await expect.poll(async () => (await visitor.bubbles()).join('|')).toMatch(/tent\?\|Yes, within ?$/);
    rest.resolve();
    await visitor.page.getByRole('list', { name: 'Sources' }).getByText('Returns policy').waitFor();
    expect(await visitor.page.locator('[aria-live=polite]').textContent()).toContain('AI assistant: Yes, within');

    const operator = await openInbox(shop, profile);
    await visitor.button('Talk to a person').click();
    await visitor.sees('Waiting for a person');
    await visitor.say('Mine is torn.');
    await operator.row('Mine is torn.').click();
    await operator.sees('Returns policy');
    await operator.reply('We will replace it.');
    await visitor.sees('You are talking to Owner');
    await operator.button('Resolve').click();
    await visitor.sees('Marked as resolved');

    const all = ['Can I return a tent?', 'Yes, within 30 days.', 'Mine is torn.', 'We will replace it.'];
    expect(await visitor.bubbles()).toEqual(all);
    await expect.poll(operator.bubbles).toEqual(all);
    const [{ session_id }] = await site.sessions();
    const events = () => shop.receiver.about(session_id).map(({ body }) => body.event);
    await expect.poll(events).toEqual(['escalated', 'visitor_message', 'resolved']);
    await expectAccessible(visitor.page);
  });

  test('the conversation follows page loads and tabs, and a closed widget counts unread replies', async () => {
    const site = await siteForTest(shop);
    const profile = await browserForTest();
    const first = await site.visit(profile);
    const second = await site.visit(profile);
    await second.open();
    await first.open();
    await first.say('poles');
    await expect.poll(second.bubbles).toEqual(['poles', 'About poles']);
    await second.page.close();

    await first.field.fill('half a thought');
    await first.page.reload();
    await expect.poll(first.bubbles).toEqual(['poles', 'About poles']);
    expect(await first.field.inputValue()).toBe('half a thought');

    await first.field.press('Escape');
    await first.page.reload();
    const [{ session_id }] = await site.sessions();
    await operate(session_id, 'messages', { text: 'Hello from Bob' });
    await first.button('Open chat, 1 unread').press('Enter');
    await first.sees('Hello from Bob');
    await expect
      .poll(() =>
        shop.rows(`SELECT 1 FROM visitor_sessions WHERE id = '${session_id}' AND visitor_read_seq = last_seq`),
      )
      .toHaveLength(1);

    await shop.owner('DELETE', `/sessions/${session_id}`);
    await first.sees('That conversation has ended');
    await first.say('pegs');
    await expect.poll(first.bubbles).toEqual(['pegs', 'About pegs']);

    await first.button('New conversation').click();
    await first.button('Start again').click();
    await expect.poll(first.bubbles).toEqual([]);
  });

  test('offline, nothing is lost, repeated or out of order, even when a reply to a send goes missing', async () => {
    const site = await siteForTest(shop);
    const profile = await browserForTest();
    const visitor = await site.visit(profile);
    await visitor.open();
    await visitor.button('Talk to a person').click();
    await visitor.sees('Waiting for a person');
    const [{ session_id }] = await site.sessions();

    await profile.setOffline(true);
    await visitor.sees('No connection');
    for (const text of ['First reply', 'Second reply']) await operate(session_id, 'messages', { text });
    for (const text of ['one', 'two']) await visitor.say(text);
    await visitor.sees('Not sent yet');
    expect(await visitor.bubbles()).toEqual(['one', 'two']);
    await profile.setOffline(false);
    await expect.poll(visitor.bubbles).toEqual(['First reply', 'Second reply', 'one', 'two']);
    await visitor.page.locator('.unsent').last().waitFor({ state: 'detached' });

    // The server takes the message, but the page hears nothing of it before it is loaded again.
    await profile.route('**/events*', (route) => route.abort());
    await profile.route('**/messages', (route) =>
      route.fetch().then(
        () => route.abort(),
        () => {},
      ),
    );
    await visitor.page.reload();
    await visitor.say('three');
    const stored = async () =>
      (await shop.get(`/sessions/${session_id}`)).messages
        .filter(({ role }) => role === 'visitor')
        .map(({ text }) => text);
    await expect.poll(stored).toEqual(['one', 'two', 'three']);
    await visitor.say('four');
    await visitor.page.goto('about:blank');
    await profile.unrouteAll({ behavior: 'ignoreErrors' });
    await visitor.page.goto(site.origin);
    await expect.poll(stored).toEqual(['one', 'two', 'three', 'four']);
    await expect.poll(visitor.bubbles).toEqual(['First reply', 'Second reply', 'one', 'two', 'three', 'four']);
  });

  test('a signed visitor is verified, and nobody else at that browser sees their chat', async () => {
    const site = await siteForTest(shop);
    const signature = createHmac('sha256', site.bot.visitor_secret).update('7\nОля\n').digest('hex');
    const profile = await browserForTest();
    const olia = await site.visit(profile, `/?visitor-id=7&visitor-name=Оля&visitor-signature=${signature}`);
    await olia.open();
    await olia.say('my order');
    await olia.sees('About my order');
    expect(await site.sessions()).toMatchObject([{ visitor: { id: '7', name: 'Оля', verified: true } }]);

    const app = await site.visit(profile, '/?visitor=later');
    await app.page.waitForFunction(() => window.BeckonChat);
    await app.page.evaluate((who) => window.BeckonChat.identify(who), { id: 7, name: 'Оля', signature });
    await app.open();
    await app.sees('About my order');

    await app.page.evaluate((who) => window.BeckonChat.identify(who), { id: 8, name: 'Оля', signature });
    await expect.poll(olia.bubbles).toEqual([]);
    expect(await app.page.evaluate(() => Object.values(localStorage).join())).not.toContain('token');
    await app.open();
    await app.say('her order');
    await app.sees('We could not confirm who you are');
    expect(await app.bubbles()).toEqual(['her order']);
    expect(await site.sessions()).toHaveLength(1);
  });

  test('on a phone, in Ukrainian, with nobody there, a visitor leaves an address', async () => {
    const site = await siteForTest(shop);
    const profile = await browserForTest({ viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true });
    const visitor = await site.visit(profile, '/uk?accent=%23fc0');
    await visitor.button('Відкрити чат').tap();
    await visitor.button('Поговорити з людиною').tap();
    await visitor.sees('Зараз нікого немає');
    await expectAccessible(visitor.page);
    expect(await visitor.page.getByRole('dialog').boundingBox()).toEqual({ x: 0, y: 0, width: 360, height: 640 });
    const lookOf = (node) => ['color', 'backgroundColor', 'letterSpacing'].map((name) => getComputedStyle(node)[name]);
    expect(await visitor.button('Зберегти').evaluate(lookOf)).toEqual(['rgb(0, 0, 0)', 'rgb(255, 204, 0)', 'normal']);

    const address = visitor.page.getByLabel('Електронна адреса');
    await address.fill('olia@');
    await address.press('Enter');
    await visitor.sees('Перевірте адресу');
    await address.fill('olia@example.test');
    await address.press('Enter');
    await visitor.sees('надійдуть на olia@example.test');
    expect(await site.sessions()).toMatchObject([{ email: 'olia@example.test' }]);
    await visitor.button('Видалити').tap();
    await expect.poll(site.sessions).toMatchObject([{ email: null }]);
  });

  test('limits and a closed bot are put in words, and keep what was written', async () => {
    const site = await siteForTest(shop, { max_message_characters: 10, messages_per_minute: 1 });
    const profile = await browserForTest();
    const visitor = await site.visit(profile);
    await visitor.open();
    await visitor.sees('Shop');
    await visitor.say('thirteen long');
    await visitor.sees('Characters to remove: 3');

    await shop.owner('PATCH', `/bots/${site.bot.id}`, { max_message_characters: 5 });
    await visitor.say('seven..');
    await visitor.sees('could not be sent');
    expect(await visitor.field.inputValue()).toBe('seven..');

    for (const text of ['one', 'two']) await visitor.say(text);
    await visitor.sees('That is a lot at once');
    await expect.poll(visitor.bubbles).toEqual(['one', 'About one', 'two']);

    const closed = await site.visit(profile, '/?bot=bot_none');
    await closed.open();
    await closed.sees('This chat is not available');
  });

  test('with storage blocked, the chat lasts as long as the page', async () => {
    const site = await siteForTest(shop);
    const profile = await browserForTest();
    await profile.addInitScript(() => {
      for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, { value: null });
    });
    const visitor = await site.visit(profile);
    await visitor.open();
    await visitor.say('poles');
    await visitor.sees('About poles');
    await visitor.say('pegs');
    await expect.poll(visitor.bubbles).toEqual(['poles', 'About poles', 'pegs', 'About pegs']);
    expect(await site.sessions()).toHaveLength(1);
  });

  test('markup from a visitor, the model, a document or an operator is inert in the widget and the inbox', async () => {
    const site = await siteForTest(shop);
    const picture = `${site.origin}/pixel.png`;
    const markup = `<img src=x onerror=alert(1)> [x](javascript:alert(1))`;
    await site.learn(markup, `A tent. ${markup}`);
    shop.model.script = () => `${markup} ![tent](${picture})`;
    const profile = await browserForTest();
    const requests = [];
    profile.on('request', (request) => requests.push(request.url()));
    const visitor = await site.visit(profile, `/?${new URLSearchParams({ 'visitor-name': markup })}`);
    await visitor.open();
    await visitor.say(`tent ${markup}`);
    await visitor.page.locator('.sources').waitFor();
    const [{ session_id: sid }] = await site.sessions();
    await operate(sid, 'messages', { text: markup, operator: markup });
    const operator = await openInbox(shop, profile, { sid });

    for (const { page, bubbles } of [visitor, operator]) {
      await expect.poll(bubbles).toEqual([`tent ${markup}`, `${markup} tent (${picture})`, markup]);
      expect(await page.locator('.sources').textContent()).toBe(markup);
      expect(await page.locator('img').count()).toBe(0);
      const links = await page.locator('a').evaluateAll((all) => all.map(({ href, text }) => [href, text]));
      expect(links).toEqual([[picture, picture]]);
    }
    expect(requests.filter((url) => /\/(x|pixel\.png)$/.test(url))).toEqual([]);
  });
});
