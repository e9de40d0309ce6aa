import { expect } from 'vitest';
import { browserForTest } from '../support/browser.ts';

/** The dashboard in a new browser, with short ways to do what its owner does. */
export async function ownerPage(beckon, path = '/', options = {}) {
  const page = await (await browserForTest(options)).newPage();
  await page.goto(`${beckon.url}/dashboard.html#${path}`);
  const dialog = page.getByRole('dialog');
  const scope = async () => ((await dialog.count()) ? dialog : page);
  return {
    page,
    follow: (name) => page.getByRole('link', { name }).first().click(),
    /** Within the dialog, if one is open. */
    press: async (name) => (await scope()).getByRole('button', { name, exact: true }).first().click(),
    async fill(fields) {
      for (const [label, text] of Object.entries(fields))
        await (await scope()).getByLabel(label, { exact: true }).fill(text);
    },
    closed: () => dialog.waitFor({ state: 'detached' }),
    text: (selector = 'main') => expect.poll(async () => (await page.locator(selector).allTextContents()).join('|')),
  };
}
