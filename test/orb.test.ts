import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { plantChats } from './dashboard/plant.ts';
import { browserForTest, chromiumPath, openPage } from './support/browser.ts';
import { dataDir } from './support/folders.ts';
import { scriptedModel, startScriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest, startBeckon } from './support/start-beckon.ts';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const textOf = (page, selector) => expect.poll(async () => (await page.locator(selector).allTextContents()).join('|'));

async function type(page, text) {
  await page.getByRole('textbox', { name: 'Message' }).fill(text);
  await page.keyboard.press('Enter');
}

async function openTyping(script, env = {}) {
  const model = await scriptedModel(script);
  const beckon = await beckonForTest({ env: { ...usingModel(model), ...env } });
  const profile = await browserForTest();
  const { page, traffic } = await openPage(profile, beckon.url);
  await textOf(page, '.activity').toBe('Ready');
  return { model, beckon, profile, page, traffic };
}

/** Notes when each piece of sound is set to play, and when it is stopped, in samples. */
function watchPlayback() {
  window.played = [];
  const { start, stop } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (when) {
    const { sampleRate, currentTime } = this.context;
    const peak = this.buffer.getChannelData(0).reduce((most, sample) => Math.max(most, sample), 0);
    const from = Math.round(when * sampleRate);
    this.note = { from, to: from + this.buffer.length, queuedAt: currentTime * sampleRate, peak };
    window.played.push(this.note);
    start.call(this, when);
  };
  AudioBufferSourceNode.prototype.stop = function (when) {
    this.note.stopped = true;
    stop.call(this, when);
  };
}

describe.skipIf(!chromiumPath)('the orb, without a voice', () => {
  test('a typed turn is answered, and markup from either side stays text', async () => {
    const markup = '<img src=x onerror=alert(1)> [x](javascript:alert(1))';
    const { page, traffic } = await openTyping(() => ['First of all, hello. ', markup]);
    await type(page, markup);
    await textOf(page, '.reply').toMatch(/^First of all, hello\. .*onerror/);
    await textOf(page, '.heard').toBe(markup);
    await button(page, 'Chats').click();
    await textOf(page, '.transcript p').toBe(`${markup}|First of all, hello. ${markup}`);
    expect(await page.locator('img, main a, .transcript a').count()).toBe(0);
    expect(traffic.sent[0]).toEqual({ type: 'session_select', action: 'auto', streaming: true });
  });

  test('chats can be started, renamed, resumed and deleted', async () => {
    const { page, beckon } = await openTyping();
    for (const words of ['Apples', 'Pears']) {
      if (words === 'Pears') await button(page, 'New chat').click();
      await textOf(page, '.chat-name').toBe('New Chat');
      await type(page, words);
      await textOf(page, '.reply').toBe('Okay.');
    }
    await button(page, 'Chats').click();
    await button(page, 'All chats').click();
    await button(page, 'Rename Apples').click();
    await page.getByLabel('Chat name').fill('Fruit');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: /^Fruit/ }).click();
    await textOf(page, '.transcript p').toBe('Apples|Okay.');
    await button(page, 'All chats').click();
    await button(page, 'Delete Pears').click();
    await button(page, 'Delete').click();
    await expect.poll(() => beckon.get('/api/sessions')).toMatchObject([{ name: 'Fruit' }]);

    // A long chat comes a hundred lines at a time, and the reader keeps their place.
    const lines = Array.from({ length: 150 }, (_, line) => `Line ${line}`);
    plantChats(beckon, { Long: lines });
    await beckon.api('POST', '/api/sessions/chat-0/resume');
    await button(page, 'This chat').click();
    await textOf(page, '.transcript p').toBe(lines.slice(50).join('|'));
    await button(page, 'Show earlier messages').click();
    await textOf(page, '.transcript p').toBe(lines.join('|'));
    expect(await button(page, 'Show earlier messages').count()).toBe(0);
    expect((await page.getByText('Line 50', { exact: true }).boundingBox()).y).toBeLessThan(page.viewportSize().height);
  });

  test('Approve runs the tool and Deny does not', async () => {
    const call = { call: 'get_current_time' };
    const { page, traffic } = await openTyping(({ last }) => (last.role === 'tool' ? 'Noted.' : call), {
      BECKON_HITL_MODE: 'always',
    });
    const runs = () => traffic.received.filter(({ status }) => status === 'running').length;
    for (const [choice, expected] of Object.entries({ Deny: 0, Approve: 1 })) {
      await type(page, 'What time is it?');
      await textOf(page, '.approval').toMatch(/get_current_time.*Denied in \d+ s/);
      await button(page, choice).click();
      await textOf(page, '.reply').toContain('Noted.');
      expect(runs()).toBe(expected);
      expect(await page.locator('.approval').count()).toBe(0);
    }
  });

  test('an approval shows the real arguments, and a notification becomes a toast', async () => {
    const call = { call: 'notify_owner', args: { text: 'The <b>parcel</b> came' } };
    const { page } = await openTyping(({ last }) => (last.role === 'tool' ? 'Sent.' : call), {
      BECKON_HITL_MODE: 'always',
    });
    await type(page, 'Tell me');
    await textOf(page, '.approval :is(dt, dd)').toBe(`text|${call.args.text}`);
    await button(page, 'Approve').click();
    await textOf(page, '.toasts').toContain(call.args.text);
  });

  test('a refused key opens its field, and a good one mends it', async () => {
    const { page } = await openTyping(({ headers }) =>
      headers.authorization === 'Bearer good' ? 'Welcome.' : { status: 401, message: 'Bad key' },
    );
    await type(page, 'Hello');
    await page.locator('input[type=password]:focus').waitFor();
    expect(await page.getByLabel('Address').isDisabled()).toBe(true);
    await page.keyboard.type('wrong\n');
    await textOf(page, '.panel .problem').toContain('did not answer');
    await page.getByLabel('API key').fill('good');
    await button(page, 'Save').click();
    await page.locator('.panel').waitFor({ state: 'detached' });
    await type(page, 'Hello again');
    await textOf(page, '.reply').toBe('Welcome.');
  });

  test('the first run offers a choice of mind, which takes effect at once', async () => {
    const model = await scriptedModel(() => 'Chosen.');
    const beckon = await beckonForTest({ waitForModels: false });
    const { page } = await openPage(await browserForTest(), beckon.url);
    expect(await page.getByRole('radio', { name: /Built-in/ }).isChecked()).toBe(true);
    expect(await page.locator('textarea:focus').count()).toBe(1);
    await page.getByRole('radio', { name: /Custom/ }).check();
    await page.getByLabel('Address').fill(model.url);
    await page.getByLabel('Model', { exact: true }).fill('scripted');
    await button(page, 'Use this mind').click();
    await page.locator('.panel').waitFor({ state: 'detached' });
    expect(await beckon.get('/api/status')).toMatchObject({ provider: 'Custom', first_run: false });
    await type(page, 'Hello');
    await textOf(page, '.reply').toBe('Chosen.');
  });

  test('a second tab takes over, until the first asks for it back', async () => {
    const { page, traffic, profile, beckon } = await openTyping();
    await page.clock.install();
    const second = await openPage(profile, beckon.url);
    await textOf(page, '.activity').toBe('Open elsewhere');
    await page.clock.fastForward(60_000);
    await button(page, 'Use it here').click();
    await textOf(second.page, '.activity').toBe('Open elsewhere');
    expect(traffic.connections).toBe(2);
  });

  test('a message typed while Beckon is down is sent once when it is back', async () => {
    const { page, beckon, model } = await openTyping();
    await beckon.stop();
    await textOf(page, '.activity').toBe('Reconnecting');
    await type(page, 'Still there?');
    await beckonForTest({ user: beckon.user, env: { ...usingModel(model), BECKON_PORT: new URL(beckon.url).port } });
    await textOf(page, '.reply').toBe('Okay.');
    expect(model.requests.map(({ said }) => said)).toEqual([expect.stringContaining('Still there?')]);
  });
});

describe.skipIf(!chromiumPath)('the orb, with a voice', () => {
  let model;
  let beckon;
  beforeAll(async () => {
    model = await startScriptedModel();
    beckon = await startBeckon({ voice: true, env: usingModel(model) });
  });
  afterAll(async () => {
    await beckon?.close();
    model.close();
  });

  test('mute sends nothing, and lasts through a reload', async () => {
    const { page, traffic } = await openPage(await browserForTest({ microphone: true }), beckon.url);
    const mutes = () => traffic.sent.filter(({ type }) => type === 'mic_mute').map(({ muted }) => muted);
    await expect.poll(() => traffic.audio.length).toBeGreaterThan(10);
    expect(new Set(traffic.audio.map(({ length }) => length))).toEqual(new Set([512]));
    await button(page, 'Mute microphone').click();
    await expect.poll(mutes).toEqual([false, true]);
    const sent = traffic.audio.length;
    await type(page, 'Some time passes');
    await textOf(page, '.reply').toBe('Okay.');
    await page.reload();
    await textOf(page, '.activity').toBe('Muted');
    await expect.poll(mutes).toEqual([false, true, true]);
    expect(traffic.audio.length).toBe(sent);
    await button(page, 'Mute microphone').click();
    await expect.poll(() => traffic.audio.length).toBeGreaterThan(sent);
  });

  test('with no microphone it says so, and typing gets a gapless answer that can be cut short', async () => {
    const long = 'This sentence is here to take up a good deal of time. '.repeat(8);
    model.script = ({ said }) => (said.includes('Stop') ? 'Fine.' : `Here it comes. ${long}The end.`);
    const profile = await browserForTest();
    await profile.addInitScript(watchPlayback);
    // The machine that runs this may well have one.
    await profile.addInitScript(() => {
      if (isSecureContext)
        navigator.mediaDevices.getUserMedia = () => Promise.reject(new DOMException('', 'NotFoundError'));
    });
    const { page, traffic } = await openPage(profile, beckon.url);
    await textOf(page, '[role=alert]').toContain('No microphone found');
    await page.getByRole('textbox', { name: 'Message' }).click();
    await type(page, 'Talk');
    await textOf(page, '.reply').toContain('This sentence');
    await expect
      .poll(() => traffic.received.some(({ type, text }) => type === 'caption' && /end/.test(text)))
      .toBe(true);
    expect(await page.locator('.reply').textContent()).not.toContain('The end');

    const played = await page.evaluate(() => window.played);
    const inTime = played.slice(1).flatMap((piece, index) => {
      const before = played[index];
      return piece.queuedAt < before.to - 4096 ? [piece.from - before.to] : [];
    });
    expect(new Set(inTime)).toEqual(new Set([0]));

    await type(page, 'Stop');
    await textOf(page, '.reply').toBe('Fine.');
    expect(await page.evaluate((last) => window.played[last].stopped, played.length - 1)).toBe(true);
  });

  test('a blocked microphone says how to allow it', async () => {
    const { page } = await openPage(await browserForTest({ microphone: 'denied' }), beckon.url);
    await textOf(page, '[role=alert]').toMatch(/blocked.*Allow it/);
  });
});

test.skipIf(!chromiumPath || !dataDir)(
  'recorded speech into the microphone gets a spoken answer from the embedded model',
  { timeout: 900_000 },
  async () => {
    const beckon = await beckonForTest({ voice: true });
    const microphone = join(dataDir, 'speech/sentences/libri-1688-142285-0004.wav');
    // An orb that is painted in software while she thinks takes the processor from the models.
    const profile = await browserForTest({ microphone, reducedMotion: 'reduce' });
    await profile.addInitScript(watchPlayback);
    const { page } = await openPage(profile, beckon.url);
    await textOf(page, '.heard').toMatch(/statement of having been .* best of all/i);
    await page.locator('.reply span').first().waitFor({ timeout: 120_000 });
    await expect.poll(() => page.evaluate(() => window.played.some(({ peak }) => peak > 0.05))).toBe(true);
    expect(await beckon.get('/api/status')).toMatchObject({ provider: 'Local', first_run: true });
  },
);
