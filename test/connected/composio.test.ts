import { expect, test } from 'vitest';
import { connect } from '../support/connect.ts';
import { COMPOSIO_KEY, composioStandIn } from './composio-stand-in.ts';
import { withApps } from './with-apps.ts';

async function withComposio(config) {
  const composio = await composioStandIn();
  const apps = await withApps(config, { BECKON_COMPOSIO_URL: composio.url });
  return {
    ...apps,
    composio,
    setKey: (key) => apps.beckon.api('PUT', '/api/settings', { credentials: { COMPOSIO_API_KEY: key } }),
    connectTo: (toolkit) => apps.beckon.api('POST', '/api/composio/connect', { toolkit }),
  };
}

test('a toolkit is connected, used once the sign-in ends, and disabled, with no restart', async () => {
  const { beckon, composio, setKey, connectTo, call, listed } = await withComposio();
  expect(await beckon.get('/api/composio/status')).toEqual({ key_set: false, toolkits: [] });
  await setKey(COMPOSIO_KEY);
  const reply = {
    toolkit: 'GMAIL',
    redirect_url: `${composio.url}/link/ac_gmail`,
    restart_required: false,
    tools_loaded: 2,
  };
  expect((await connectTo('gmail')).body).toEqual(reply);
  expect((await connectTo('GMAIL')).body).toEqual(reply);
  expect(
    composio.requests.filter(({ method, path }) => method === 'POST' && path.endsWith('auth_configs')),
  ).toHaveLength(1);
  expect(await beckon.get('/api/composio/status')).toEqual({ key_set: true, toolkits: ['GMAIL'] });

  expect(await call('GMAIL_FETCH_EMAILS')).toContain('No connected account');
  composio.signIn('GMAIL');
  expect(await call('GMAIL_SEND_EMAIL', { text: 'Hi' })).toContain('{"ran":"GMAIL_SEND_EMAIL"}');
  expect(composio.requests.at(-1).body).toEqual({
    user_id: 'default',
    version: '20261201_00',
    arguments: { text: 'Hi' },
  });
  expect(await call('GMAIL_SEND_EMAIL', { text: 'fail' })).toContain('failed: Mailbox full');

  await beckon.api('PUT', '/api/settings', { preferences: { HITL_MODE: 'external' } });
  expect(await call('GMAIL_FETCH_EMAILS')).toContain('"ran"');
  const client = await connect(beckon);
  client.send({ type: 'command', command: JSON.stringify({ call: 'GMAIL_SEND_EMAIL' }) });
  const { request_id } = await client.next('confirmation_request');
  client.send({ type: 'confirmation_response', request_id, approve: false });
  await client.turn();
  expect(composio.requests.at(-1).path).toContain('GMAIL_FETCH_EMAILS');

  expect((await connectTo('HACKERNEWS')).body).toMatchObject({ redirect_url: null, tools_loaded: 1 });
  const disabled = await beckon.api('DELETE', '/api/composio/toolkits/gmail');
  expect(disabled.body).toEqual({ disabled: 'GMAIL', toolkits: ['HACKERNEWS'], restart_required: false });
  expect(await listed('Any mail?')).toEqual(['HACKERNEWS_GET_FRONTPAGE']);
});

test('a connection that fails says why, and enables nothing', async () => {
  const { beckon, composio, setKey, connectTo } = await withComposio();
  const refusal = async (toolkit) => connectTo(toolkit).then(({ status, body }) => `${status} ${body.detail}`);
  expect(await refusal('GMAIL')).toMatch(/^400 Composio needs an API key/);
  await setKey('wrong');
  expect(await refusal('GMAIL')).toMatch(/^400 Composio did not accept the API key/);
  await setKey(COMPOSIO_KEY);
  expect(await refusal('../x')).toMatch(/^400 toolkit: must be/);
  expect(await refusal('NOPE')).toMatch(/^400 .*Toolkit not found/);
  const { answer } = composio;
  composio.answer = (request) => (request.path.endsWith('link') ? { redirect_url: 'javascript:1' } : answer(request));
  expect(await refusal('GMAIL')).toMatch(/^502 .*no sense/);
  composio.answer = () => [503, {}];
  expect(await refusal('GMAIL')).toMatch(/^502 Composio is not working/);
  expect((await beckon.get('/api/composio/status')).toolkits).toEqual([]);
});

test('of hundreds of tools, a prompt lists the relevant and the recent, without asking Composio', async () => {
  const { composio, setKey, reaches, toolsOf, listed, call, newChat } = await withComposio({
    COMPOSIO_TOOLKITS: ['github', 'GMAIL'],
  });
  await reaches('GITHUB', 'failed');
  await setKey(COMPOSIO_KEY);
  await reaches('GITHUB', 'connected');
  await reaches('GMAIL', 'connected');
  expect(await toolsOf('GITHUB')).toHaveLength(336);
  composio.signIn('GITHUB');

  const asked = composio.requests.length;
  const chat = await newChat();
  const tools = await listed('Please rename the milestone in my repository', chat);
  expect(tools).toContain('GITHUB_RENAME_REPOSITORY_MILESTONE');
  expect(tools.length).toBeLessThanOrEqual(12);
  expect(await listed('Yes, go ahead', chat)).toContain('GITHUB_RENAME_REPOSITORY_MILESTONE');
  expect(composio.requests).toHaveLength(asked);

  expect(await call('GITHUB_PIN_ORGANIZATION_GIST', {}, chat)).toContain('"ran"');
  await listed('Thanks', chat);
  expect(await listed('Now send an email', chat)).toEqual(
    expect.arrayContaining(['GITHUB_PIN_ORGANIZATION_GIST', 'GMAIL_SEND_EMAIL']),
  );
});
