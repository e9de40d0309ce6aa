import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { browserForTest, chromiumPath, openPage } from './support/browser.ts';
import { hasMailServer, mailServer } from './support/mail-server.ts';
import { startReceiver } from './support/receiver.ts';
import { scriptedModel, usingModel } from './support/scripted-model.ts';
import { beckonForTest } from './support/start-beckon.ts';

const RESULT = 'Order 4417 is delayed, and the customer has been told.';

function script({ last, said }) {
  if (last.role === 'tool') return said.includes('order_id') ? 'Done.' : 'Your trigger is ready.';
  if (!said.includes('order_id')) {
    return {
      call: 'create_trigger',
      args: { name: 'Delayed orders', task: 'Handle the delay, and tell me.', tools: ['update_crm', 'send_email'] },
    };
  }
  const { order_id } = JSON.parse(said.split('\n').at(-1));
  return [
    { call: 'update_crm', args: { order_id } },
    { call: 'send_email', args: { to: 'customer@example.test', subject: `Order ${order_id}`, body: 'It is late.' } },
    { call: 'notify_owner', args: { text: RESULT } },
  ];
}

test.skipIf(!chromiumPath || !hasMailServer)(
  'a trigger asked for in the orb does its work once, and its result is heard there',
  async () => {
    const [model, mail, crm] = [await scriptedModel(script), await mailServer(), await startReceiver()];
    onTestFinished(crm.close);
    const beckon = await beckonForTest({
      voice: true,
      env: { ...usingModel(model), ...mail.env, BECKON_PRIVATE_TARGETS: crm.target },
    });
    const [{ id }] = (await beckon.get('/v1/dashboard/bots')).items;
    const parameters = { type: 'object', properties: { order_id: { type: 'number' } } };
    await beckon.api('POST', `/v1/dashboard/bots/${id}/actions`, {
      name: 'update_crm',
      description: 'Marks an order as late.',
      url: crm.url,
      parameters,
    });

    const { page, traffic } = await openPage(await browserForTest(), beckon.url);
    await page.getByRole('textbox', { name: 'Message' }).fill('Let a signal from my system wake the agent');
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Approve' }).click();
    const curl = await page.locator('.copyable textarea').last().inputValue();
    const { stdout } = await promisify(exec)(curl);
    expect(JSON.parse(stdout)).toEqual({ status: 'accepted' });

    await expect.poll(() => page.locator('.reply').textContent()).toContain(RESULT);
    const heard = traffic.received.slice(traffic.received.findLastIndex(({ type }) => type === 'audio_start'));
    expect(heard.map(({ type }) => type)).toContain('audio_chunk');
    expect(crm.requests.map(({ body }) => body)).toEqual([{ order_id: 4417 }]);
    expect((await mail.sent()).filter(({ to }) => to === 'customer@example.test')).toMatchObject([
      { subject: 'Order 4417' },
    ]);
    await expect.poll(async () => (await mail.sent()).find(({ to }) => to === mail.owner)?.text).toBe(RESULT);

    const { secret } = traffic.received.find(({ type }) => type === 'secret');
    expect(JSON.stringify([model.requests, traffic.received.filter(({ type }) => type !== 'secret')])).not.toContain(
      secret,
    );
  },
);
