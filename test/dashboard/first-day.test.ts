import { hash } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { expectAccessible } from '../support/axe.ts';
import { chromiumPath } from '../support/browser.ts';
import { dataDir } from '../support/folders.ts';
import { startScriptedModel } from '../support/scripted-model.ts';
import { startBeckon } from '../support/start-beckon.ts';
import { ownerPage } from './owner-page.ts';

describe.skipIf(!chromiumPath)('from an empty home, with only the pages', () => {
  let beckon;
  let model;
  beforeAll(async () => {
    model = await startScriptedModel();
    beckon = await startBeckon({ voice: true });
  });
  afterAll(async () => {
    await beckon?.close();
    model.close();
  });
  const speech = (body) =>
    fetch(`${beckon.url}/api/speech`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });

  test('the owner switches the mind, corrects a fact, and finds and resumes an old chat', async () => {
    const { page, follow, press, fill, text, closed } = await ownerPage(beckon, '/', { microphone: 'denied' });
    async function say(words, reply) {
      model.script = () => reply;
      await page.getByRole('textbox', { name: 'Message' }).fill(words);
      await page.keyboard.press('Enter');
      await text('.reply').toBe(reply);
      // Only what has been said aloud is kept.
      await text('.activity').toBe('Ready');
      await page.goto(`${beckon.url}/dashboard.html`);
      return JSON.stringify(model.requests.findLast(({ said }) => said?.includes(words)).messages);
    }

    await follow('Choose a mind');
    await page.getByRole('radio', { name: /Custom/ }).check();
    await fill({ Address: model.url, 'API key': 'wrong', Model: 'large' });
    model.script = ({ headers }) =>
      headers.authorization === 'Bearer right' ? 'Okay.' : { status: 401, message: 'Bad key' };
    await press('Save and test');
    await text('[role=alert]').toMatch(/Saved, but the test failed.*key/);
    await fill({ 'API key': 'right' });
    await press('Save and test');
    await text().toContain('The model answers.');
    await follow('Overview');
    await text().toMatch(/MindCustom.*Nothing at the moment/);

    await follow('Memory');
    await press('Add a fact');
    await fill({ Fact: 'Has a dog called Pixel' });
    await press('Save');
    await closed();
    await press('Correct: Has a dog called Pixel');
    await fill({ Fact: 'Has a dog called Biscuit' });
    await press('Save');
    await text('td:first-child').toBe('Has a dog called Biscuit');

    await follow('Talk to Beckon');
    expect(await say('Where can my dog swim?', 'Try the quarry.')).toMatch(/^(?!.*Pixel).*Biscuit/);
    await follow('Chats');
    await press('New chat');
    await say('Suggest a soup', 'Leek.');

    await follow('Chats');
    await page.getByRole('searchbox').fill('quarry');
    await text('mark').toBe('quarry');
    await follow('Where can my dog swim');
    await text('[aria-current=true] p').toBe('Try the quarry.');
    await press('Resume');
    await text('.chat-name').toContain('Where can my dog swim');
    expect(await say('Is it far?', 'No.')).toMatch(/"assistant","content":"Try the quarry\."/);
  });

  test('the owner hears another voice, which changes nothing, and then chooses it', async () => {
    const { page, press, fill, text } = await ownerPage(beckon, '/settings/voice');
    const voice = async () => (await beckon.get('/api/settings')).preferences.PIPER_VOICE;
    await fill({ 'Words for the preview': 'Good morning to you, and welcome.' });
    await press('Listen to John (American, quick)');
    await page.locator('.lucide-square').waitFor({ timeout: 110_000 });
    expect(await voice()).toBe('en_US-kristin-medium');
    await page.getByRole('radio', { name: /John/ }).check();
    await press('Save');
    await text().toContain('Saved.');
    expect(await voice()).toBe('en_US-john-medium');
    await expectAccessible(page);
  });

  test('previews asked for together each get their own voice', async () => {
    const voices = ['en_US-john-medium', 'en_US-ljspeech-medium'];
    const sound = async (voice) => hash('sha256', await (await speech({ text: 'A lonely lane.', voice })).bytes());
    await beckon.api('PUT', '/api/settings', { preferences: { PIPER_VOICE: 'en_US-kristin-medium' } });
    const together = await Promise.all(voices.map(sound));
    expect(together[0]).not.toBe(together[1]);
    expect([await sound(voices[0]), await sound(voices[1])]).toEqual(together);
  });

  test.each([
    [{ text: 'Hi', provider: 'Nobody' }, 'provider cannot be "Nobody"'],
    [{ text: 'Hi', voice: '../x' }, 'voice cannot be'],
    [{ text: '🙂' }, 'no words'],
    [{ text: 'こんにちは、元気ですか' }, 'cannot speak'],
  ])('speaking %j is refused', async (body, reason) => {
    const { status, body: reply } = await beckon.api('POST', '/api/speech', body);
    expect([status, reply.detail]).toEqual([400, expect.stringContaining(reason)]);
  });

  test.skipIf(!dataDir)('the microphone test shows the level and the words', async () => {
    const microphone = join(dataDir, 'speech/sentences/libri-1688-142285-0004.wav');
    const { page, press, text } = await ownerPage(beckon, '/settings/listening', { microphone });
    const level = () => expect.poll(() => page.getByRole('meter').evaluate((meter) => meter.value));
    await press('Test the microphone');
    await level().toBeGreaterThan(0.4);
    await page.waitForTimeout(4500);
    await press('Stop and show what was heard');
    await text('.heard-words').toMatch(/statement of having been/i);
    await level().toBe(0);
  });

  test('a blocked microphone says how to allow it', async () => {
    const { press, text } = await ownerPage(beckon, '/settings/listening', { microphone: 'denied' });
    await press('Test the microphone');
    await text('[role=alert]').toMatch(/blocked\. Allow it/);
  });
});
