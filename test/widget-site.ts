import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished } from 'vitest';

/** As unfriendly as a page can be: it allows only the widget's script and calls, and restyles everything. */
const policyFor = (beckon) =>
  `default-src 'none'; script-src ${beckon}; connect-src ${beckon}; style-src 'self'; require-trusted-types-for 'script'`;
const STYLES = `html { font-size: 40px } body * { color: red !important; letter-spacing: 9px !important }
  button, textarea, dialog, beckon-chat { display: none !important }`;

/** A site of another origin, with a bot of its own. `/?lang=uk` gives the widget's tag `data-lang="uk"`, and so on. */
export async function siteForTest(shop, fields = {}) {
  const server = createServer(({ url }, response) => {
    const { pathname, searchParams } = new URL(url, origin);
    if (pathname === '/site.css') return response.writeHead(200, { 'content-type': 'text/css' }).end(STYLES);
    const data = Object.entries({ bot: bot.id, ...Object.fromEntries(searchParams) });
    const { publicUrl } = shop.beckon;
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': policyFor(publicUrl),
    });
    response.end(`<!doctype html><html lang="${pathname === '/uk' ? 'uk-UA' : 'en'}"><title>Tents</title>
      <meta name="viewport" content="width=device-width"><link rel="stylesheet" href="/site.css">
      <script src="${publicUrl}/widget.js" ${data.map(([name, value]) => `data-${name}="${value}"`).join(' ')} async></script>
      <main><h1>Tents</h1></main>`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const origin = `http://127.0.0.1:${server.address().port}`;
  const bot = await shop.bot({ allowed_origins: [origin], ...fields });

  return {
    bot,
    origin,
    sessions: async () => (await shop.get(`/sessions?bot_id=${bot.id}`)).items,

    async learn(title, text) {
      const { id } = (await shop.owner('POST', `/bots/${bot.id}/knowledge`, { title, text })).body;
      await expect.poll(async () => (await shop.get(`/bots/${bot.id}/knowledge/${id}`)).status).toBe('ready');
    },

    async visit(profile, path = '/') {
      const page = await profile.newPage();
      const requests = [];
      page.on('request', (request) => requests.push(request.url()));
      await page.goto(origin + path);
      const field = page.locator('textarea');
      return {
        ...reading(page),
        requests,
        field,
        open: () => page.locator('.launcher').click(),
        async say(text) {
          await field.fill(text);
          await field.press('Enter');
        },
      };
    },
  };
}

/** What the widget and the inbox have in common. */
export const reading = (page) => ({
  page,
  button: (name) => page.getByRole('button', { name, exact: typeof name === 'string' }),
  sees: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
  bubbles: () => page.locator('.bubble:not(.dots)').allTextContents(),
});

/** The inbox on the owner listener or, with a key, on the public one. */
export async function openInbox(shop, profile, { key = undefined, sid = '' } = {}) {
  const page = await profile.newPage();
  await page.goto(`${key ? shop.beckon.publicUrl : shop.beckon.url}/inbox#${sid}`);
  if (key) {
    await page.getByLabel('Key').fill(key);
    await page.keyboard.press('Enter');
  }
  const field = page.getByLabel('Reply', { exact: true });
  return {
    ...reading(page),
    field,
    row: (text) => page.locator('.inbox-row', { hasText: text }),
    async reply(text) {
      await field.fill(text);
      await field.press('Enter');
    },
  };
}
