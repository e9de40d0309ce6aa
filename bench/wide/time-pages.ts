import { chromium, type Page } from 'playwright-core';
import type { Part } from './part.ts';
import { type Ids, makeThing } from './things.ts';

const under = (path: string, tabs: string): string[] => [path, ...tabs.split(' ').map((tab) => `${path}/${tab}`)];

/** Each `:kind` stands for an id. */
const DASHBOARD = [
  ...'/ /notifications /memory /inbox /keys /knowledge /actions /runs /approvals /deliveries'.split(' '),
  ...'/chats?q=garden /actions/:bots/new /actions/:bots/:actions /runs?bot=:bots /runs/:bots/:runs'.split(' '),
  ...'/deliveries?bot=:bots /deliveries/:bots/:deliveries /bots'.split(' '),
  ...under('/chats', ':chats'),
  ...under('/apps', 'connected tools'),
  ...under('/settings', 'voice listening general secrets'),
  ...under('/bots/:bots', 'knowledge actions try embed webhook limits state'),
  ...under('/triggers', 'new builder reminders'),
  ...under('/triggers/:bots/:triggers', 'connect edit'),
];

/** Until `selector` is drawn and nothing is loading. A page that shows a problem fails. */
async function shown(page: Page, selector: string): Promise<void> {
  const isShown = `document.querySelector(${JSON.stringify(selector)}) && !document.querySelector('.loading')`;
  await page.waitForFunction(isShown);
  await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))');
  const [problem] = await page.locator('.problem').allTextContents();
  if (problem) throw new Error(problem);
}

const filled = (path: string, ids: Ids): string => path.replace(/:(\w+)/g, (_, kind: string) => ids[kind] ?? '');

/** Every page in Chromium, loaded afresh with its files cached, until its content shows. */
export async function timePages({ start, ids, mind }: Part): Promise<void> {
  const executablePath = process.env.BECKON_TEST_CHROMIUM;
  if (!executablePath) throw new Error('Set BECKON_TEST_CHROMIUM to the path of Chromium, or leave out the pages.');
  const { site, time } = await start();
  const args = ['--disable-background-networking', '--disable-gpu', '--deny-permission-prompts'];
  const browser = await chromium.launch({ executablePath, args });
  const page = await (await browser.newContext({ bypassCSP: true, reducedMotion: 'reduce' })).newPage();
  const load = (url: string, selector: string) => async (): Promise<void> => {
    await page.goto(url, { waitUntil: 'commit' });
    await shown(page, selector);
  };
  const timeLoad = (name: string, url: string, selector: string): Promise<void> =>
    time(`Page: ${name}`, { times: 2, prepare: () => page.goto('about:blank'), run: load(url, selector) });
  const click = (name: string): Promise<void> => page.getByRole('button', { name, exact: true }).dispatchEvent('click');

  for (const path of DASHBOARD) {
    await timeLoad(`dashboard ${path}`, `${site.url}/dashboard.html#${filled(path, ids)}`, 'main h1, main .inbox-list');
  }
  await timeLoad('API reference', `${site.url}/docs`, '.card');
  await makeThing(site, mind, ids, 'waiting visitor');
  await timeLoad('inbox', `${site.url}/inbox`, '.inbox-row');

  await site.call(`POST /api/sessions/${ids.chats}/resume`);
  const loadOrb = load(site.url, '.chat-name:not(:empty)');
  await timeLoad('orb', site.url, '.chat-name:not(:empty)');
  const panels = {
    'the long transcript': [['Chats'], '.transcript li'],
    'all chats': [['Chats', 'All chats'], '.resume'],
    settings: [['Settings'], 'select'],
  } as const;
  for (const [name, [buttons, selector]] of Object.entries(panels)) {
    await time(`Page: orb, opening ${name}`, {
      times: 2,
      prepare: loadOrb,
      async run() {
        for (const button of buttons) await click(button);
        await shown(page, selector);
      },
    });
  }

  await time('Page: widget, until it is open', {
    times: 2,
    // A widget that was left open in this tab would open by itself, and the click would close it.
    prepare: () => page.goto(`${site.publicUrl}/health`).then(() => page.evaluate('sessionStorage.clear()')),
    async run() {
      await page.setContent(`<script src="/widget.js" data-bot="${ids.bots}"></script>`);
      await page.locator('.launcher').dispatchEvent('click');
      await page.locator('textarea').waitFor();
    },
  });
  await browser.close();
  await site.stop();
}
