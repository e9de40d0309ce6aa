import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { senderPrograms } from '../../src/protocol/sender-programs.ts';
import { pdfOf } from '../knowledge/make-files.ts';
import { expectAccessible } from '../support/axe.ts';
import { browserForTest, chromiumPath } from '../support/browser.ts';
import { startReceiver } from '../support/receiver.ts';
import { openShop } from '../support-door/shop.ts';
import { bodyOf, calling, never, signal } from '../triggers/door.ts';
import { reading } from '../widget-site.ts';

const MARKUP = '<img src=x onerror=alert(1)>';
const DESK = { width: 1280, height: 800 };
const run = promisify(execFile);

/** An empty home, which may reach its receiver and `site`. */
async function shopForTest(...site) {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const shop = await openShop({ BECKON_PRIVATE_TARGETS: [receiver.target, ...site].join() });
  onTestFinished(shop.close);
  return { ...shop, receiver };
}

async function openDashboard(shop) {
  const profile = await browserForTest({ viewport: DESK, timezoneId: 'Asia/Tokyo' });
  const page = await profile.newPage();
  await page.goto(`${shop.beckon.url}/dashboard.html`);
  const main = page.locator('main, dialog');
  const user = {
    ...reading(page),
    profile,
    field: (name) => page.getByLabel(name, { exact: true }),
    press: (name) => main.getByRole('button', { name }).last().click(),
    follow: (name) => main.getByRole('link', { name }).first().click(),
    menu: (name) => page.getByLabel('Dashboard').getByRole('link', { name }).click(),
    row: (text) => page.getByRole('row').filter({ hasText: text }),
    code: (label) =>
      page
        .locator('figure', { has: page.getByText(label, { exact: true }) })
        .locator('pre')
        .textContent(),
    status: (text) => page.locator('.details').getByText(text, { exact: true }).waitFor(),
    async say(text) {
      await user.field('Message').fill(text);
      await page.keyboard.press('Enter');
    },
    /** Once `text` is there, checks the page in the light on a desk, and in the dark on a phone. */
    async looks(text) {
      await user.sees(text);
      for (const [colorScheme, size] of [
        ['dark', { width: 360, height: 740 }],
        ['light', DESK],
      ]) {
        await page.emulateMedia({ colorScheme });
        await page.setViewportSize(size);
        await expectAccessible(page);
        expect(await page.evaluate('document.documentElement.scrollWidth'), page.url()).toBe(size.width);
      }
      expect(await page.locator('img').count()).toBe(0);
    },
  };
  return user;
}

test.skipIf(process.platform === 'win32')('the copyable programs send any body, signed in each scheme', async () => {
  const shop = await shopForTest();
  const [bot] = (await shop.get('/bots')).items;
  const body = `@x '"$(echo no) \`echo no\` \${HOME} {now} \\n\\ %s !! Київ 🙂\n  second line\n`;
  const runners = {
    curl: ['sh', '-c'],
    JavaScript: [process.execPath, '--input-type=module', '-e'],
    ...(spawnSync('python3', ['-V']).status === 0 && { Python: ['python3', '-c'] }),
  };
  for (const [signature_scheme, dedupe_header] of [
    ['hook', 'X-Event'],
    ['github'],
    ['stripe'],
    ['standard', 'Webhook-Id'],
  ]) {
    const fields = { task: 'Note it.', signature_scheme, dedupe_header };
    const trigger = (await shop.owner('POST', `/bots/${bot.id}/triggers`, fields)).body;
    const env = { ...process.env, TRIGGER_SECRET: trigger.secret, no_proxy: '*' };
    for (const [language, [program, ...args]] of Object.entries(runners)) {
      const { stdout } = await run(program, [...args, senderPrograms(trigger, body)[language]], { env });
      expect(stdout, `${signature_scheme} in ${language}`).toContain('accepted');
    }
    const { items } = await shop.get(`/bots/${bot.id}/runs?trigger_id=${trigger.id}`);
    expect(items.map(({ input }) => bodyOf({ said: input }))).toEqual(Object.keys(runners).map(() => body));
  }
});

describe.skipIf(!chromiumPath)('from an empty home, using only the pages', () => {
  test('create a trigger, test it, see why a run failed, and turn it back on once it is paused', async () => {
    const shop = await shopForTest();
    const { page, menu, follow, press, field, sees, looks, status, code, row } = await openDashboard(shop);
    await menu('Runs');
    await looks('No runs yet');
    await menu('Triggers');
    await looks('No triggers yet');
    await follow('New trigger');
    await field('Name').fill('Delayed orders');
    await field('Task').fill('Tell me which order is delayed.');
    await field('Schedule').selectOption('Every weekday');
    await field('Time').fill('08:30');
    await field('Time zone').fill('Mars/Olympus');
    await press('Create trigger');
    await sees('must be a time zone');
    await field('Time zone').fill('Europe/Kyiv');
    await looks('Not set up');
    await press('Create trigger');
    await looks('It is shown only once');
    const [secret, url] = [await code('Secret'), await code('Address')];
    await press('I have kept it');
    await looks('At 08:30, Monday through Friday (Europe/Kyiv)');
    expect(await page.content()).not.toContain(secret);

    shop.model.script = ({ last }) =>
      last.role === 'tool' ? 'Order 4417 is late.' : { call: 'notify_owner', args: { text: MARKUP } };
    await press('Send a test signal');
    await status('Done');
    await page.getByText('Arguments and result').click();
    await looks('100 tokens in, 10 out');

    shop.model.script = () => ({ status: 400, message: `No such model ${MARKUP}` });
    for (let failures = 0; failures < 5; failures++) {
      await follow('Delayed orders');
      await press('Send a test signal');
      await status('Failed');
    }
    await sees(`No such model ${MARKUP}`);
    await looks('Why it failed');
    await menu('Triggers');
    await looks('Five runs in a row failed');
    expect((await signal({ url, secret })).status).toBe(409);
    await press('Turn back on');
    await row('Delayed orders').getByText('On', { exact: true }).waitFor();

    shop.model.script = () => 'Handled.';
    await menu('Runs');
    expect((await signal({ url, secret })).status).toBe(202);
    await looks('Handled.');
    await field('Status').selectOption('Failed');
    await page.reload();
    await expect.poll(() => row('Delayed orders').count()).toBe(5);
    await follow('Delayed orders');
    await press('Retry');
    await status('Done');

    await follow('Delayed orders');
    await follow(/^Connect$/);
    await press('Python');
    await looks('urllib.request');
    await press('Rotate the secret');
    await field('Stop the old one now').check();
    await press(/^Rotate$/);
    expect((await signal({ url, secret: await code('Secret') })).status).toBe(202);
    expect((await signal({ url, secret })).status).toBe(401);

    await follow('Edit');
    expect(await field('Time').inputValue()).toBe('08:30');
    await field('Schedule').selectOption('Only on a signal');
    await field('The sender gets').selectOption('wait');
    await press('Save');
    await status('The answer');
    await status('On a signal');
    await press('Delete');
    await press('Delete');
    await sees('No triggers yet');
  });

  test('build a support bot from a PDF, embed it, answer an escalation, and redeliver a failed event', async () => {
    let snippet = '';
    const crawlable = Promise.withResolvers();
    const site = createServer(async (_request, response) => {
      await crawlable.promise;
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
      response.end(`<!doctype html><title>Our shop</title><p>We are in Lviv.</p>${snippet}`);
    });
    await once(site.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => site.close().closeAllConnections());
    const origin = `http://127.0.0.1:${site.address().port}`;
    const shop = await shopForTest(new URL(origin).host);
    const { page, profile, menu, follow, press, field, sees, looks, status, code, row, say } =
      await openDashboard(shop);

    await menu('Bots');
    await looks('Answer your site’s visitors');
    for (const key of ['Tab', 'Enter', ...'Tent shop', 'Tab', ...'Be brief.', 'Tab', 'Enter'])
      await page.keyboard.press(key);
    await looks('has no documents yet');
    const pdf = (name, pages) => ({ name, mimeType: 'application/pdf', buffer: pdfOf(pages) });
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press('Choose files')]);
    await chooser.setFiles([
      pdf('returns.pdf', [[['You can return a tent within 45 days.', 72, 700]]]),
      pdf('scan.pdf', [[]]),
    ]);
    await row('returns.pdf').getByText('Ready').waitFor();
    await row('scan.pdf').locator('.problem').waitFor();
    const dataTransfer = await page.evaluateHandle(`{
      const files = new DataTransfer();
      files.items.add(new File(['We open at nine.'], 'hours.txt'));
      files.items.add(new File(['x'], 'photo.png'));
      files }`);
    await page.dispatchEvent('h1', 'drop', { dataTransfer });
    await sees('"photo.png" is not of a kind that can be read');
    await press('Add text');
    await field('Text').fill(`Pegs are free. ${MARKUP}`);
    await press(/^Add$/);
    await press('Add a page or site');
    await field('Address').fill(origin);
    await field('Read the whole site').check();
    await press(/^Add$/);
    await row(origin).getByRole('progressbar').waitFor();
    await looks('Indexing');
    crawlable.resolve();
    for (const title of ['hours.txt', 'Pegs are free', 'Site · ']) await row(title).getByText('Ready').waitFor();
    await field('See what it finds').fill('return a tent');
    await page.keyboard.press('Enter');
    await looks('within 45 days');

    shop.model.script = ({ messages }) => `Yes, ${/within \d+ days/.exec(JSON.stringify(messages))}.`;
    await follow('Ask the bot');
    await say('Can I return a tent?');
    await page.getByLabel('Sources').getByText('returns.pdf').waitFor();
    await looks('Yes, within 45 days.');

    await follow(/^Webhook$/);
    await field('Webhook address').fill(`${shop.receiver.url}/desk`);
    await press('Save');
    await press('Send a test event');
    await looks('Delivered');
    await press('Show Signing secret');
    const oldSecret = await code('Signing secret');
    await press('Rotate the secret');
    await press('Rotate the secret');
    await expect.poll(() => code('Signing secret')).not.toBe(oldSecret);
    shop.receiver.answer = () => 404;

    await follow('Embed');
    await field('Open to visitors').check();
    await field('Allowed sites').fill(origin);
    await press('Save');
    await sees('Saved');
    const greeting = `Hi "you" &amp; ${MARKUP}`;
    await field('Greeting').fill(greeting);
    await page.getByText('Set up signed identity').click();
    await looks('Visitor secret');
    await press('Show Visitor secret');
    const signer = `${await code('JavaScript')}\nconsole.log(signVisitor({ id: 4417, name: 'Ada Lovelace', email: 'ada@example.com' }))`;
    const env = { ...process.env, VISITOR_SECRET: await code('Visitor secret') };
    const signature = (await run(process.execPath, ['--input-type=module', '-e', signer], { env })).stdout.trim();
    const signed = (await code('With a visitor')).replace('SIGNATURE', signature);

    const visitor = reading(await profile.newPage());
    for (snippet of [await code('Embed snippet'), signed]) {
      await visitor.page.goto(origin);
      await visitor.button('Open chat').click();
      await visitor.sees(greeting);
      await visitor.page.locator('textarea').fill('Can I return a tent?');
      await visitor.page.keyboard.press('Enter');
      await visitor.sees('Yes, within 45 days.');
      await visitor.button('Close chat').first().click();
    }
    await visitor.button('Open chat').click();
    await visitor.button('Talk to a person').click();
    await menu('Inbox');
    await page
      .locator('.inbox-row', { hasText: 'Ada Lovelace' })
      .filter({ has: page.getByLabel('Verified') })
      .click();
    await field('Reply').fill('Bring it in, and we will refund you.');
    await page.keyboard.press('Enter');
    await visitor.sees('Bring it in, and we will refund you.');

    await menu('Deliveries');
    await looks('The receiver answered 404');
    await row('Failed').last().getByRole('link').click();
    await status('Failed');
    shop.receiver.answer = () => 200;
    await press('Redeliver');
    await looks('The receiver accepted it.');
    const [, first, ...later] = shop.receiver.requests;
    expect(later.at(-1).raw).toEqual(first.raw);

    await menu('Bots');
    await follow('Tent shop');
    await field('read_page').check();
    await press('Save');
    await looks('Saved');
    expect((await shop.get('/bots')).items[0].visitor_tools).toEqual(['read_page']);
    await follow('Limits');
    await field('Tokens a day').fill('100');
    await page.keyboard.press('Enter');
    await looks(/^Spent$/);
    await press('Delete');
    await press('Delete');
    await sees('Answer your site’s visitors');
  });

  test('define an action, have the builder grant it, and approve, deny and cancel runs', async () => {
    const shop = await shopForTest();
    const { page, menu, follow, press, field, sees, looks, status, code, say, row } = await openDashboard(shop);
    await menu('Approvals');
    await looks('Nothing is waiting for you');
    await menu('Deliveries');
    await looks('Nothing has been sent yet');
    await menu('Knowledge');
    await looks('They stay private to you');
    await menu('Actions');
    await looks('No actions yet');
    await follow('New action');
    await field('Name').fill('refund_order');
    await field('What it does').fill(`Refunds an order, as https://shop.example/${'policy'.repeat(20)} says.`);
    await field('Address').fill(`${shop.receiver.url}/orders/{order}`);
    await page.keyboard.press('Tab');
    await press('Add a header');
    await field('Header').fill('X-Api-Key');
    await field('Value').fill('key-123');
    await looks('Filled by');
    await press('Create action');
    await looks('What it can call');
    await follow('refund_order');
    await press('Edit as JSON Schema');
    await field('Schema').fill('{"type": "object", "properties": {"order": {"type": "string", "maxLength": 99}}}');
    await press('Use it');
    await field('Meaning').fill('Its number');
    await press('Save');
    await sees('What it can call');
    const [{ id }] = (await shop.get('/bots')).items;
    const [{ parameters }] = (await shop.get(`/bots/${id}/actions`)).items;
    expect(parameters.properties).toEqual({ order: { type: 'string', maxLength: 99, description: 'Its number' } });

    const asked = { name: 'Refunds', task: 'Refund the order.', tools: ['refund_order'] };
    shop.model.script = ({ last }) =>
      last.role === 'tool' ? 'It is **ready**.' : { call: 'create_trigger', args: asked };
    await menu('Triggers');
    await follow(/^Builder$/);
    await looks('Say what should happen, and when');
    await say('Refund orders when the shop says so.');
    await sees('Do you approve?');
    await page.reload();
    await looks('Unanswered, it is denied');
    await press('Approve');
    await looks('The secret of “Refunds”');
    const trigger = { url: await code('Address'), secret: await code('Secret') };
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(trigger.secret);
    await follow('Open “Refunds”');
    await follow('Edit');
    await field('refund_order').uncheck();
    await looks('Refunds an order');
    await press('Save');
    await status('None');

    shop.model.script = (request) => calling({ call: 'refund_order', args: { order: bodyOf(request) } })(request);
    await menu('Approvals');
    for (const order of [MARKUP, '4417']) await signal(trigger, order);
    await looks(MARKUP);
    // The second click of a double must not answer the card that moves up.
    await page.locator('article', { hasText: MARKUP }).getByRole('button', { name: 'Deny' }).dblclick({ delay: 200 });
    await page.locator('article', { hasText: '4417' }).getByRole('link').click();
    await status('Waiting');
    await press('Approve');
    await status('Done');
    expect(shop.receiver.requests).toMatchObject([{ path: '/orders/4417', headers: { 'x-api-key': 'key-123' } }]);

    shop.model.script = () => never;
    await follow('Refunds');
    await press('Send a test signal');
    await press('Cancel the run');
    await status('Cancelled');
    await menu('Triggers');
    await row('Refunds').waitFor();
  });

  test('a secret that nobody saw is revealed once; reminders, state and long logs work', async () => {
    const shop = await shopForTest();
    const { page, menu, follow, press, field, sees, looks, code, say, row } = await openDashboard(shop);
    const [{ id }] = (await shop.get('/bots')).items;
    const left = Promise.withResolvers();
    const creation = { call: 'create_trigger', args: { name: MARKUP, task: 'Note it.' } };
    shop.model.script = ({ last }) => (last.role === 'tool' ? [left.promise, 'Made.'] : creation);
    await menu('Triggers');
    await follow(/^Builder$/);
    await say('Note our signals.');
    await expect.poll(() => shop.model.requests.length).toBe(2);
    await follow('All triggers');
    await looks('Secret to collect');
    left.resolve();
    await follow(MARKUP);
    await press('Reveal the secret');
    const trigger = { url: await code('Address'), secret: await code('Secret') };
    await page.reload();
    await sees('Latest runs');
    expect(await page.getByText('Reveal the secret').count()).toBe(0);

    shop.model.script = (request) => `Saw ${bodyOf(request)}.`;
    for (let number = 1; number <= 30; number++) await signal(trigger, String(number));
    await menu('Runs');
    await sees('Saw 30.');
    await follow('Older');
    await sees('Saw 1.');
    expect(await row('Saw').count()).toBe(5);

    await menu('Triggers');
    await follow('Reminders');
    await press('New reminder');
    await field('Remind me to').fill('Renew the lease');
    await field('Date and time').fill('2099-05-01T09:00');
    await looks('Once, on Friday, May 1, 2099');
    await press('Set reminder');
    await row('Renew the lease').waitFor();
    await looks('Renew the lease');
    expect((await shop.get('/reminders')).items).toMatchObject([{ due_at: '2099-05-01T00:00:00.000Z' }]);

    await menu('Bots');
    await follow('Beckon');
    await looks('cannot be opened to visitors');
    await follow('State');
    await press('Edit');
    await field('State as JSON').fill('{"mine": 1}');
    await shop.owner('PUT', `/bots/${id}/state`, { last_order: 4417 });
    await press('Save');
    await sees('The state has changed meanwhile');
    await page.keyboard.press('Escape');
    await looks('"last_order": 4417');
    await press('Edit');
    await field('State as JSON').fill('{"mine": 1}');
    await press('Save');
    await expect.poll(() => shop.get(`/bots/${id}/state`)).toEqual({ mine: 1 });

    await page.goto(`${shop.beckon.url}/dashboard.html#/runs/${id}/run_gone`);
    await looks('This bot has no run with this id');
  });
});
