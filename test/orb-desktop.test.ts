import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { browserForTest, chromiumPath, openPage } from './support/browser.ts';
import { scratchFolder } from './support/folders.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const activity = (page) => expect.poll(() => page.locator('.activity').first().textContent());

async function open({ script = undefined, ...options } = {}) {
  const model = await scriptedModel(script);
  const beckon = await beckonForTest({ env: usingModel(model), ...options });
  const profile = await browserForTest({ microphone: true });
  return { model, beckon, profile, ...(await openPage(profile, beckon.url)) };
}

describe.skipIf(!chromiumPath)('the orb on the desktop', () => {
  test('a script toggles its mute, and it can listen by push on a chosen microphone', async () => {
    const { beckon, page, traffic } = await open({ voice: true });
    await activity(page).toBe('Listening');
    expect((await beckon.api('POST', '/api/mute')).body).toEqual({ muted: true });
    await activity(page).toBe('Muted');
    await page.reload();
    await activity(page).toBe('Muted');
    expect((await beckon.api('POST', '/api/mute')).body).toEqual({ muted: false });
    await activity(page).toBe('Listening');

    await button(page, 'Settings').click();
    await page.getByLabel('Listen', { exact: true }).selectOption('push');
    await page.getByLabel('Microphone', { exact: true }).selectOption({ index: 2 });
    await button(page, 'Save').click();
    await activity(page).toBe('Hold to talk');
    expect(await page.evaluate(() => localStorage['beckon.microphone'])).not.toBe('');

    await page.getByRole('textbox', { name: 'Message' }).focus();
    const before = traffic.audio.length;
    await page.keyboard.down(' ');
    await activity(page).toBe('Listening');
    await expect.poll(() => traffic.audio.length).toBeGreaterThan(before);
    await page.keyboard.up(' ');
    await expect.poll(() => traffic.sent.slice(-2).map(({ muted }) => muted)).toEqual([false, true]);
  });

  test('the model sees the screen only while it is shared', async () => {
    const { model, page } = await open({});
    model.script = ({ last }) => (last.content === 'Look' ? { call: 'look_at_screen' } : 'Looked.');
    async function look(times) {
      await page.getByRole('textbox', { name: 'Message' }).fill('Look');
      await page.keyboard.press('Enter');
      await expect.poll(() => model.requests.length).toBe(times * 2);
      await activity(page).toBe('Ready');
      return JSON.stringify(model.requests.at(-1).messages).includes('data:image/jpeg;base64,/9j/');
    }
    await activity(page).toBe('Ready');
    expect(await look(1)).toBe(false);
    const share = button(page, 'Let her see my screen');
    await share.click();
    await expect.poll(() => share.getAttribute('aria-pressed')).toBe('true');
    expect(await look(2)).toBe(true);
    await share.click();
    expect(await look(3)).toBe(false);
  });

  test('it can be installed, and pops out into a window that follows the talk', async () => {
    const { beckon, page, profile } = await open({ script: () => 'Hello from the small window.' });
    const { errors, data } = await (await profile.newCDPSession(page)).send('Page.getAppManifest');
    expect([errors, JSON.parse(data).display]).toEqual([[], 'standalone']);
    expect((await beckon.api('GET', JSON.parse(data).icons[0].src)).headers.get('content-type')).toBe('image/png');

    await button(page, 'Pop out').click();
    await page.getByRole('textbox', { name: 'Message' }).fill('Hi');
    await page.keyboard.press('Enter');
    const caption = () =>
      page.evaluate(() => documentPictureInPicture.window?.document.querySelector('.reply')?.textContent);
    await expect.poll(caption).toBe('Hello from the small window.');
  });

  test("it offers a Yumii user's data on the first run", async () => {
    const user = scratchFolder();
    mkdirSync(join(user, '.yumii'));
    writeFileSync(join(user, '.yumii', 'config.json'), '{"PERSONALITY": "genki"}');
    const { beckon, page } = await open({ user });
    await button(page, 'Import').click();
    await page.getByText('Settings: 1.').waitFor();
    expect((await beckon.get('/api/settings')).preferences.PERSONALITY).toBe('genki');
  });
});
