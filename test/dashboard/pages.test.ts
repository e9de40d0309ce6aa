import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { describe, expect, onTestFinished, test } from 'vitest';
import { COMPOSIO_KEY, composioStandIn } from '../connected/composio-stand-in.ts';
import { createShop } from '../connected/shop.ts';
import { standIn } from '../connected/stand-in.ts';
import { expectAccessible } from '../support/axe.ts';
import { chromiumPath } from '../support/browser.ts';
import { hasMailServer, mailServer } from '../support/mail-server.ts';
import { scriptedModel, usingModel } from '../support/scripted-model.ts';
import { apiAt, beckonForTest } from '../support/start-beckon.ts';
import { ownerPage } from './owner-page.ts';
import { hoursAgo, plant, plantChats, plantFacts } from './plant.ts';

const MARKUP = `<img src=x onerror=alert(1)>${'long'.repeat(30)}`;
const PATHS = `/ /notifications /chats /chats/chat-0 /memory /apps /apps/connected /apps/tools /inbox /keys
  /settings /settings/voice /settings/listening /settings/general /settings/secrets /nowhere`.split(/\s+/);

const start = async (env = {}) => beckonForTest({ env: { ...usingModel(await scriptedModel()), ...env } });
const numbered = (count, make) => Array.from({ length: count }, (_, index) => make(index));

async function plantTrouble(beckon) {
  const { id: bot_id } = (await beckon.api('POST', '/v1/dashboard/bots', { name: MARKUP })).body;
  const day = new Date().toLocaleDateString('sv');
  const event = { bot_id, url: 'http://127.0.0.1/', order_key: 'a', event: 'message', body: '{}' };
  plant(beckon, {
    run_counts: [
      { bot_id, day, status: 'done', count: 7 },
      { bot_id, day, status: 'failed', count: 2 },
      { bot_id, day: hoursAgo(24 * 5).slice(0, 10), status: 'failed', count: 40 },
    ],
    token_usage: [{ bot_id, day, pool: 'visitors', tokens: 900 }],
    deliveries: [
      { ...event, id: 'old', status: 'failed', created_at: hoursAgo(24 * 8) },
      { ...event, id: 'new', status: 'failed', created_at: hoursAgo(1) },
      { ...event, id: 'fine', status: 'delivered', created_at: hoursAgo(1) },
    ],
    notifications: [{ id: 'n', kind: 'approval', text: MARKUP, created_at: hoursAgo(1), shown: 1, mailed: 1 }],
  });
}

test('the private routes are not on the public listener, even with an admin key', async () => {
  const beckon = await start();
  const { key } = (await beckon.api('POST', '/v1/dashboard/keys', { name: 'a', role: 'admin' })).body;
  const outside = apiAt(beckon.publicUrl, { authorization: `Bearer ${key}` });
  for (const path of ['chats', 'overview', 'events'])
    expect((await outside('GET', `/v1/dashboard/${path}`)).status).toBe(404);
  expect(await beckon.api('POST', '/api/speech', { text: 'Hi' })).toMatchObject({ status: 409 });
  expect((await beckon.api('POST', '/api/transcribe', {})).body.detail).toContain('must be a WAV file');
});

describe.skipIf(!chromiumPath)('the dashboard', () => {
  test.each([
    ['empty, light and wide', { colorScheme: 'light' }],
    ['full, dark and on a phone', { colorScheme: 'dark', viewport: { width: 340, height: 700 } }],
  ])('every page passes axe, fits, and keeps text inert: %s', async (state, options) => {
    const beckon = await start();
    if (state.startsWith('full')) {
      await plantTrouble(beckon);
      plantChats(beckon, { [MARKUP]: [MARKUP, MARKUP] });
      plantFacts(beckon, [[MARKUP]]);
      await beckon.api('POST', '/v1/dashboard/keys', { name: MARKUP, role: 'admin' });
    }
    const { page } = await ownerPage(beckon, '/', options);
    for (const path of PATHS) {
      await page.goto(`${beckon.url}/dashboard.html#${path}`);
      await expect
        .poll(() => page.evaluate(() => document.querySelector('h1') && !document.querySelector('.loading')))
        .toBe(true);
      await expectAccessible(page);
      expect(
        await page.evaluate(() => [
          location.hash,
          document.documentElement.scrollWidth <= innerWidth,
          document.images.length,
        ]),
      ).toEqual([`#${path}`, true, 0]);
    }
  });

  test('the overview lists recent trouble, and notifications can be read', async () => {
    const beckon = await start();
    await plantTrouble(beckon);
    const { follow, press, text } = await ownerPage(beckon);
    await text('.concerns a').toBe('2 runs failed|1 event could not be delivered');
    await text('.vitals').toMatch(/Runs today92 failedTokens today900/);
    await text('.legend').toBe('Done 7|Failed 42|Triggers 0|Visitors 900');
    await follow('Notifications 1 waiting');
    await press('Mark all read');
    await text('.side .badge').toBe('');
  });

  test('pages have addresses, titles and focus; they follow changes, and outlast a restart', async () => {
    const first = await start();
    const { page, follow, text } = await ownerPage(first, '/keys');
    await follow('Memory');
    await text(':focus').toBe('Memory');
    await text().toContain('Nothing remembered yet');
    await first.api('POST', '/api/facts', { fact: 'Plays the oboe' });
    await text().toContain('Plays the oboe');

    await first.stop();
    await text('.offline').toContain('not answering');
    const env = { ...usingModel(await scriptedModel()), BECKON_PORT: new URL(first.url).port };
    const second = await beckonForTest({ user: first.user, env });
    await second.api('POST', '/api/facts', { fact: 'Keeps bees' });
    await text().toMatch(/^Memory.*Keeps bees/);
    await page.goBack();
    await expect.poll(() => page.title()).toBe('Keys · Beckon');
  });

  test('long lists come in pages; chats are renamed and deleted, and facts found and forgotten', async () => {
    const beckon = await start();
    plantChats(
      beckon,
      Object.fromEntries(
        numbered(30, (n) => [`Chat ${n}`, n === 29 ? numbered(250, (line) => `Line ${line}`) : ['Hi']]),
      ),
    );
    plantFacts(beckon, [...numbered(2000, (n) => [`Owns stamp ${n}`]), ['Likes the Café Zoë', 'preference']]);
    const { page, follow, press, fill, text } = await ownerPage(beckon, '/chats');
    await follow('Older');
    await text('td:first-child').toBe('Chat 25|Chat 26|Chat 27|Chat 28|Chat 29');
    await follow('Chat 29');
    await text('.chat-lines p').toMatch(/^Line 150\|.*Line 249$/);
    await follow('Older');
    await text('.chat-lines p').toMatch(/^Line 50\|.*Line 149$/);
    await press('Rename');
    await fill({ Name: 'Counting' });
    await page.keyboard.press('Enter');
    await text(':focus').toBe('Rename');
    await text('h1').toBe('Counting');
    const [hit] = await beckon.get('/api/search?q=Line%2017');
    await page.goto(`${beckon.url}/dashboard.html#/chats/chat-29?at=${hit.at}`);
    await text('[aria-current=true] p').toBe('Line 17');
    await press('Delete');
    await press('Delete');
    await text('h1').toBe('Chats');
    expect(await beckon.get('/api/sessions')).toHaveLength(29);

    await follow('Memory');
    await text('.pager').toContain('Page 1 of 41');
    await page.getByRole('searchbox').fill('zoe cafe');
    await press('Forget: Likes the Café Zoë');
    await press('Forget');
    await text().toContain('No fact matches');
    expect(await beckon.get('/api/facts')).toHaveLength(2000);
  });

  test('a key is shown once, works, and is revoked', async () => {
    const beckon = await start();
    const { page, press, fill, text, closed } = await ownerPage(beckon, '/keys', {
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    await press('New key');
    await fill({ Name: 'Sam' });
    await press('Create key');
    await press('Copy Key');
    await expectAccessible(page);
    const key = await page.evaluate(() => navigator.clipboard.readText());
    const status = async () =>
      (await apiAt(beckon.publicUrl, { authorization: `Bearer ${key}` })('GET', '/v1/dashboard/sessions')).status;
    expect(await status()).toBe(200);
    await press('I have kept it');
    await closed();
    await text('body').not.toContain(key);
    await press('Revoke: Sam');
    await press('Revoke');
    await text().toContain('No keys yet');
    expect(await status()).toBe(401);
  });

  test('a bad setting is explained and kept for correcting; stored keys are removed, and locked ones are not', async () => {
    const beckon = await start({ BECKON_GROQ_API_KEY: 'fixed', BECKON_QUIET_HOURS: '22-07' });
    const { page, follow, press, fill, text, closed } = await ownerPage(beckon, '/settings/general');
    expect(await page.getByLabel('Quiet hours').isDisabled()).toBe(true);
    await fill({ 'Time zone': 'Mars', 'Days to keep runs': '9' });
    await press('Save');
    await text('[role=alert]').toContain('must be a time zone');
    await fill({ 'Time zone': 'Asia/Tokyo' });
    await press('Save');
    await text().toContain('Saved.');
    expect((await beckon.get('/api/settings')).text_settings).toMatchObject({
      TIME_ZONE: 'Asia/Tokyo',
      RUN_RETENTION_DAYS: '9',
    });

    await follow('Secrets');
    await press('Add: OpenAI key');
    await fill({ 'New value': 'sk-test' });
    await press('Save');
    await closed();
    await press('Remove: OpenAI key');
    await press('Remove');
    await text('.badge.good').toBe('Locked ••••');
    expect(await page.getByRole('button', { name: /Groq/ }).count()).toBe(0);
  });

  test('a calendar with a login is set up and tested, and Yumii is imported', async () => {
    const calendar = await standIn(
      (_request, response) => void response.end('BEGIN:VCALENDAR\r\nVERSION:2.0\r\nEND:VCALENDAR'),
    );
    const beckon = await start();
    const { follow, press, fill, text, closed } = await ownerPage(beckon, '/apps');
    await press('Set up: Calendar');
    await fill({ 'Calendar address': `${calendar.url}/a.ics`, 'User name': 'ann', Password: '50%/@' });
    await press('Save');
    await closed();
    await press('Test this connection: Calendar');
    await text('p.good').toMatch(/^[^|]+\|$/);
    expect(calendar.requests[0].headers.authorization).toBe(`Basic ${btoa('ann:50%/@')}`);

    writeFileSync(join(beckon.user, '.yumii/config.json'), '{"PERSONALITY": "genki"}');
    await follow('Memory');
    await press('Import');
    await text().toContain('Imported 0 facts, 0 chats and 1 setting.');
  });

  test.skipIf(!hasMailServer)('mail is set up in plain fields, and tested', async () => {
    const mail = await mailServer();
    const { page, press, fill, text, closed } = await ownerPage(await start(), '/apps');
    const [incoming, outgoing] = [mail.env.BECKON_IMAP_URL, mail.env.BECKON_SMTP_URL].map((url) => new URL(url).host);
    await press('Set up: Reading mail');
    await page.getByLabel('Use this account to send mail too').check();
    await fill({
      'E-mail address': mail.owner,
      Password: mail.password,
      'Incoming server (IMAP)': incoming,
      'Outgoing server (SMTP)': outgoing,
    });
    await press('Save');
    await closed();
    for (const name of ['Reading mail', 'Sending mail']) await press(`Test this connection: ${name}`);
    await text('p.good').toMatch(/^[^|]+\|[^|]+\|$/);
  });

  test('an MCP server and a Composio app are connected, and a tool is marked public', async () => {
    const shop = createServer(toNodeHandler(createMcpHandler(() => createShop())));
    const logins = new Set();
    shop.on('request', ({ headers }) => logins.add(headers.authorization));
    await once(shop.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => shop.close().closeAllConnections());
    const host = `127.0.0.1:${shop.address().port}`;
    const composio = await composioStandIn();
    const beckon = await start({
      BECKON_PRIVATE_TARGETS: host,
      BECKON_COMPOSIO_URL: composio.url,
      SSH_CONNECTION: 'no desktop',
    });
    const { page, follow, press, fill, text, closed } = await ownerPage(beckon, '/apps/connected');
    await press('Add a server');
    await fill({ Name: 'shop', Address: `http://${host}/mcp`, 'Header’s value': 'Bearer shop-token' });
    await press('Add');
    await closed();
    await page.locator('summary').click();
    expect([...logins]).toEqual(['Bearer shop-token']);
    await page.getByLabel('Public: mcp__shop__find_order').click();
    await expect.poll(() => page.getByRole('checkbox', { checked: true }).count()).toBe(1);
    await text('li:has(code:text-is("mcp__shop__read_inbox")) li').toContain('Always private');

    await press('Connect an app');
    await fill({ App: 'gmail', 'Composio key': COMPOSIO_KEY });
    await press('Connect');
    expect(await page.getByRole('link', { name: 'sign in here' }).getAttribute('href')).toBe(
      `${composio.url}/link/ac_gmail`,
    );
    await press('Done');
    await closed();
    await expectAccessible(page);
    await press('Disconnect: GMAIL');
    await press('Disconnect');
    await text().toContain('No apps connected');
    await follow('All tools');
    await text('tr:has-text("mcp__shop__find_order")').toContain('Anyone you grant it');
  });
});
