import { createHmac, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { openShop } from './shop.ts';

let shop;
let bot;
let model;
beforeAll(async () => {
  shop = await openShop();
  ({ model } = shop);
  bot = await shop.bot({ instructions: 'We sell tents.', sessions_per_minute: 1000 });
});
beforeEach(() => {
  model.requests.length = 0;
  model.script = () => 'Okay.';
});
afterAll(() => shop.close());

/** Makes the model's next reply stop after its first word, until the returned function is called. */
function holdReply() {
  const { promise, resolve } = Promise.withResolvers();
  model.script = () => {
    model.script = () => 'Okay.';
    return ['One ', promise, 'moment.'];
  };
  return resolve;
}
const modelIsAsked = () => expect.poll(() => model.requests.length).toBe(1);
const reasonOf = async ({ id }) => (await shop.get(`/sessions/${id}`)).reason;

describe('chat', () => {
  test('the answer is streamed, stored and returned', async () => {
    const visitor = await shop.visit(bot);
    const stream = await visitor.listen();
    const release = holdReply();
    const answer = visitor.say('Hello');
    await expect.poll(() => stream.of('token')).toHaveLength(1);
    const latecomer = await visitor.listen();
    await expect.poll(() => latecomer.of('draft')).toEqual([{ type: 'draft', text: stream.of('token')[0].text }]);
    release();

    expect(await answer).toEqual({ status: 'bot', answer: 'One moment.', sources: [], seq: 1 });
    await expect.poll(() => stream.of('status').map(({ answering }) => answering)).toEqual([false, true, false]);
    expect(stream.of('token').reduce((text, token) => text + token.text, '')).toBe('One moment.');
    expect(stream.ids).toEqual([1, 2]);
    expect((await visitor.call('GET', '/messages?after=1')).body).toMatchObject({
      status: 'bot',
      items: [{ seq: 2, role: 'bot', text: 'One moment.' }],
    });
    expect(model.requests[0].messages[0].content).toContain('We sell tents.');
  });

  test('passages go in front of the question, and are named as sources', async () => {
    const informed = await shop.bot();
    const text = 'Повернення товару можливе протягом 14 днів після покупки.';
    const { id } = (await shop.owner('POST', `/bots/${informed.id}/knowledge`, { title: 'Повернення', text })).body;
    await expect.poll(async () => (await shop.get(`/bots/${informed.id}/knowledge/${id}`)).status).toBe('ready');
    const visitor = await shop.visit(informed);
    const { sources } = await visitor.say('Як повернути товар?');
    expect(sources).toEqual([{ document_id: id, title: 'Повернення', url: null }]);
    expect(model.requests[0].messages.slice(1).map(({ content }) => content)).toEqual([
      expect.stringContaining(text),
      'Як повернути товар?',
    ]);
    expect(model.requests[0].messages[0].content).not.toContain(text);

    const search = { call: 'search_knowledge', args: { query: 'повернення товару' } };
    model.script = ({ last }) => (last.role === 'tool' ? 'Within 14 days.' : search);
    expect((await (await shop.visit(informed)).say('Refunds?')).sources).toEqual(sources);
    expect(model.requests[1].said).not.toContain(text);

    model.script = () => 'На жаль, я не знаю.';
    expect((await visitor.say('Хто платить за повернення товару?')).sources).toEqual([]);
    model.script = () => 'Як повернути товар?';
    expect(await visitor.say('Як повернути товар?')).toMatchObject({ status: 'escalated', answer: null });
  });

  test('a visitor gets only the open and the granted tools', async () => {
    await (await shop.visit(bot)).say('Hello');
    await (await shop.visit(await shop.bot({ visitor_tools: ['read_page'] }))).say('Hello');
    const [plain, granted] = model.requests.map(({ tools }) => tools.map((tool) => tool.function.name));
    expect(plain.filter((name) => name !== 'search_knowledge').sort()).toEqual([
      'escalate_to_human',
      'get_current_time',
    ]);
    expect(granted.filter((name) => !plain.includes(name))).toEqual(['read_page']);
  });

  test('a repeated client_id is stored once, and gets the same answer', async () => {
    const visitor = await shop.visit(bot);
    const answers = await Promise.all([visitor.say('Hello', 'a'), visitor.say('Hello', 'a')]);
    expect([answers[1], await visitor.say('Hello', 'a')]).toEqual([answers[0], answers[0]]);
    expect(await visitor.lines()).toEqual(['visitor: Hello', 'bot: Okay.']);
  });

  test('a message sent while the bot writes gets an answer of its own', async () => {
    const visitor = await shop.visit(bot);
    const release = holdReply();
    const first = visitor.say('First');
    await modelIsAsked();
    const second = visitor.say('Second');
    await expect.poll(visitor.lines).toHaveLength(2);
    release();
    expect([(await first).answer, (await second).answer]).toEqual(['One moment.', 'Okay.']);
    expect(model.requests[1].messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
  });

  test('replies posted while the stream was down arrive in order', async () => {
    const visitor = await shop.visit(bot);
    await visitor.operate('takeover');
    for (const text of ['One', 'Two']) await visitor.operate('messages', { text });
    const stream = await visitor.listen({ 'last-event-id': '2' });
    await expect
      .poll(() => stream.events)
      .toMatchObject([{ text: 'One' }, { text: 'Two' }, { type: 'status', status: 'escalated', assignee: 'Owner' }]);
  });

  test('a history far larger than a stream may buffer is replayed whole', async () => {
    const visitor = await shop.visit(bot);
    await Promise.all(Array.from({ length: 150 }, () => visitor.operate('messages', { text: 'я'.repeat(20_000) })));
    const stream = await visitor.listen();
    await expect.poll(() => stream.ids).toEqual(Array.from({ length: 152 }, (_, n) => n + 1));
  });

  test('the owner can try a bot that is not public, and nothing is stored', async () => {
    const draft = await shop.bot({ public_chat: false });
    const attempt = (id, text) => shop.owner('POST', `/bots/${id}/try`, { messages: [{ role: 'visitor', text }] });
    expect((await attempt(draft.id, 'Hello')).body).toEqual({
      answer: 'Okay.',
      sources: [],
      handover: null,
      error: null,
    });
    expect((await attempt(draft.id, 'Get me a person')).body.handover).toBe('asked');
    expect((await shop.get(`/sessions?bot_id=${draft.id}`)).items).toEqual([]);
    const companion = (await shop.get('/bots')).items.find((each) => each.companion);
    expect((await attempt(companion.id, 'Hello')).status).toBe(400);
  });
});

describe('the door', () => {
  test('a conversation opens only to its own token, and only while its bot is public', async () => {
    const own = await shop.bot();
    const [visitor, other] = [await shop.visit(own), await shop.visit(own)];
    for (const route of [
      'GET /messages',
      'GET /events',
      'POST /messages',
      'POST /escalate',
      'POST /email',
      'POST /read',
    ]) {
      const [method, path] = route.split(' ');
      expect((await visitor.call(method, path, undefined, other.auth)).status).toBe(401);
      expect((await shop.outside(method, `/v1/sessions/${visitor.id}${path}`)).status).toBe(401);
    }
    expect((await shop.outside('GET', `/v1/bots/${own.id}`)).body).toEqual({
      id: own.id,
      name: 'Shop',
      max_message_characters: 8000,
      operator_present: false,
    });
    const stream = await visitor.listen();
    await shop.owner('PATCH', `/bots/${own.id}`, { public_chat: false });
    await expect.poll(() => stream.ended).toBe(true);
    expect((await visitor.call('GET', '/messages')).status).toBe(404);
    expect((await shop.outside('POST', `/v1/bots/${own.id}/sessions`)).status).toBe(404);
  });

  test('browsers on other sites must be allowed', async () => {
    const origin = 'https://shop.example';
    const own = await shop.bot({ allowed_origins: [origin] });
    const visitor = await shop.visit(own);
    const from = async (site, method, path) => {
      const { status, headers } = await shop.outside(method, path, undefined, { origin: site });
      return [status, headers.get('access-control-allow-origin')];
    };
    for (const site of [origin, shop.beckon.url, shop.beckon.publicUrl]) {
      expect(await from(site, 'POST', `/v1/bots/${own.id}/sessions`)).toEqual([201, site]);
      expect(await from(site, 'OPTIONS', `/v1/sessions/${visitor.id}/messages`)).toEqual([204, site]);
    }
    for (const site of ['https://shop.example.org', 'null', 'http://localhost:1']) {
      expect(await from(site, 'POST', `/v1/bots/${own.id}/sessions`)).toEqual([403, null]);
      expect(await from(site, 'OPTIONS', `/v1/sessions/${visitor.id}/events`)).toEqual([403, null]);
    }
    expect(await from(origin, 'GET', `/v1/sessions/${randomUUID()}/messages`)).toEqual([404, origin]);
    expect((await visitor.listen({ origin })).response.headers['access-control-allow-origin']).toBe(origin);
  });

  test("the bot's limits hold", async () => {
    const strict = await shop.bot({ max_message_characters: 5, messages_per_minute: 2, sessions_per_minute: 1 });
    const visitor = await shop.visit(strict);
    const send = (text, client_id) => visitor.call('POST', '/messages', { text, client_id });
    for (const text of ['123456', ' \n', 5]) expect((await send(text)).status).toBe(400);
    for (const id of ['a', 'b', 'a']) expect((await send('😀😀😀😀😀', id)).status).toBe(200);
    for (const refused of [await send('hi'), await shop.outside('POST', `/v1/bots/${strict.id}/sessions`)]) {
      expect(refused.status).toBe(429);
      expect(Number(refused.headers.get('retry-after'))).toBeGreaterThan(0);
    }
  });

  test('a body far larger than any real one is refused, and the largest real one is not', async () => {
    const visitor = await shop.visit(bot);
    const padding = 'x'.repeat(17_000);
    expect((await shop.outside('POST', `/v1/bots/${bot.id}/sessions`, { padding })).status).toBe(413);
    expect((await visitor.call('POST', '/messages', { text: padding.repeat(7) })).status).toBe(413);
    expect((await visitor.call('POST', '/read', { padding }, { 'content-type': 'text/xml' })).status).toBe(415);
    const escaped = await fetch(`${shop.beckon.publicUrl}/v1/sessions/${visitor.id}/messages`, {
      method: 'POST',
      headers: { ...visitor.auth, 'content-type': 'application/json' },
      body: `{"text": "${'\\ud83d\\ude00'.repeat(8000)}"}`,
    });
    expect(escaped.status).toBe(200);
  });

  test('only a signed identity is verified', async () => {
    const visitor = { id: '42', name: 'Олена' };
    const visitor_signature = createHmac('sha256', bot.visitor_secret).update('42\nОлена\n').digest('hex');
    const shown = async (identity) => (await shop.get(`/sessions/${(await shop.visit(bot, identity)).id}`)).visitor;
    expect(await shown({ visitor, visitor_signature })).toEqual({ ...visitor, email: null, verified: true });
    expect(await shown({ visitor })).toMatchObject({ verified: false });
    const open = async (claimed) =>
      (await shop.outside('POST', `/v1/bots/${bot.id}/sessions`, { visitor: claimed, visitor_signature })).status;
    expect([await open({ ...visitor, id: '43' }), await open({ id: '42\nОлена' })]).toEqual([401, 400]);
  });

  test('an action gets the signed identity, whatever the model or an unsigned visitor claims', async () => {
    const own = await shop.bot();
    await shop.owner('POST', `/bots/${own.id}/actions`, {
      name: 'find_orders',
      description: 'Finds orders.',
      method: 'GET',
      url: `${shop.receiver.url}/orders`,
      parameters: { type: 'object', properties: { customer: { type: 'string' } }, required: ['customer'] },
      visitor_parameters: { customer: 'id' },
    });
    await shop.owner('PATCH', `/bots/${own.id}`, { visitor_tools: ['find_orders'] });
    model.script = ({ last }) => (last.role === 'tool' ? 'Okay.' : { call: 'find_orders', args: { customer: '7' } });
    const visitor_signature = createHmac('sha256', own.visitor_secret).update('42\n\n').digest('hex');
    for (const identity of [{ visitor: { id: '42' }, visitor_signature }, { visitor: { id: '43' } }, undefined]) {
      expect((await (await shop.visit(own, identity)).say('Where is my order?')).answer).toBe('Okay.');
    }
    const asked = shop.receiver.requests.map(({ path }) => path).filter((path) => path.startsWith('/orders'));
    expect(asked).toEqual(['/orders?customer=42']);
  });

  test('an action that failed, and so may have acted, is not repeated for the model', async () => {
    const own = await shop.bot();
    await shop.owner('POST', `/bots/${own.id}/actions`, {
      name: 'refund',
      description: 'Refunds an order.',
      method: 'POST',
      url: `${shop.receiver.url}/refund`,
      parameters: { type: 'object', properties: { order: { type: 'string' } }, required: ['order'] },
    });
    await shop.owner('PATCH', `/bots/${own.id}`, { visitor_tools: ['refund'] });
    const { answer } = shop.receiver;
    onTestFinished(() => void Object.assign(shop.receiver, { answer }));
    shop.receiver.answer = ({ path }) => (path === '/refund' ? 504 : 200);
    const replies = ['1', '1', '2'].map((order) => ({ call: 'refund', args: { order } }));
    model.script = () => replies.shift() ?? 'Okay.';

    expect((await (await shop.visit(own)).say('Refund both orders.')).answer).toBe('Okay.');
    const refunds = shop.receiver.requests.filter(({ path }) => path === '/refund');
    expect(refunds.map(({ body }) => body.order)).toEqual(['1', '2']);
  });

  test('a full conversation takes no new message, but still answers a repeat', async () => {
    const visitor = await shop.visit(bot);
    const answer = await visitor.say('Hello', 'a');
    await shop.rows(`UPDATE visitor_sessions SET last_seq = 2000 WHERE id = '${visitor.id}'`);
    expect((await visitor.call('POST', '/messages', { text: 'More' })).status).toBe(409);
    expect(await visitor.say('Hello', 'a')).toEqual(answer);
  });

  test('one address cannot hold more than 500 streams', async () => {
    const [extra, ...visitors] = await Promise.all(Array.from({ length: 6 }, () => shop.visit(bot)));
    const streams = [];
    // Those of earlier tests may still be closing.
    async function open(visitor) {
      const stream = await visitor.listen();
      return stream.response.statusCode === 200 ? stream : open(visitor);
    }
    for (const visitor of visitors)
      streams.push(...(await Promise.all(Array.from({ length: 100 }, () => open(visitor)))));
    expect((await visitors[0].call('GET', '/events')).body.detail).toContain('of this conversation');
    expect(await extra.call('GET', '/events')).toMatchObject({
      status: 429,
      body: { detail: expect.stringContaining('from this address') },
    });
    streams[0].close();
    await open(extra);
  });
});

describe('handover', () => {
  test.for([
    ['calls the tool', ['Sorry. ', { call: 'escalate_to_human' }], 'Sorry.', 'stuck'],
    ['writes the call out', '{"name": "escalate_to_human"}', null, 'stuck'],
    ['only promises a person', "I'll connect you to our team.", "I'll connect you to our team.", 'stuck'],
    ['says nothing', [], null, expect.stringMatching(/stuck|model_failed/)],
    ['fails', { status: 401, message: 'Bad key' }, null, 'model_failed'],
  ])('a model that %s hands over', async ([, steps, answer, reason]) => {
    model.script = () => steps;
    const visitor = await shop.visit(bot);
    expect(await visitor.say('My tent leaks')).toMatchObject({ status: 'escalated', answer });
    expect(await reasonOf(visitor)).toEqual(reason);
    await expect.poll(visitor.events).toEqual(['escalated']);
  });

  test('a bot that keeps not knowing hands over, and a yes to its offer does', async () => {
    model.script = () => "I don't know. Shall I fetch a person?";
    const [patient, brisk] = [await shop.visit(bot), await shop.visit(bot)];
    for (const status of ['bot', 'bot', 'escalated'])
      expect((await patient.say('Is it waterproof?')).status).toBe(status);
    await brisk.say('Is it waterproof?');
    expect((await brisk.say('Yes, please')).status).toBe('escalated');
  });

  test('a spent budget hands over without the model', async () => {
    const visitor = await shop.visit(await shop.bot({ daily_token_budget: 100 }));
    expect([(await visitor.say('One')).status, (await visitor.say('Two')).status]).toEqual(['bot', 'escalated']);
    expect([await reasonOf(visitor), model.requests.length]).toEqual(['budget_spent', 1]);
  });

  test('the bot is silent after it, and answers again once it is resolved', async () => {
    const visitor = await shop.visit(bot);
    await Promise.all([visitor.escalate(), visitor.escalate()]);
    expect(await visitor.say('hello?')).toMatchObject({ status: 'escalated', answer: null });
    expect(model.requests).toEqual([]);
    await visitor.operate('resolve');
    expect(await visitor.say('One more thing')).toMatchObject({ status: 'bot', answer: 'Okay.' });
    await expect.poll(visitor.events).toEqual(['escalated', 'visitor_message', 'resolved']);
  });

  test('a request for a person that is resolved with no reply is not taken as made again', async () => {
    const visitor = await shop.visit(bot);
    expect((await visitor.say('Get me a person.')).status).toBe('escalated');
    await visitor.operate('resolve');
    expect(await visitor.say('Do you ship to Canada?')).toMatchObject({ status: 'bot', answer: 'Okay.' });
    expect(model.requests[0].messages.slice(0, 3).map(({ role }) => role)).toEqual(['system', 'user', 'assistant']);
  });

  test.for([
    ['its last message', ({ said }) => `You said: ${said}`],
    ['its whole prompt', ({ messages }) => messages.map(({ content }) => content).join('\n')],
  ])('a model that quotes %s does not hand over', async ([, script]) => {
    model.script = script;
    const visitor = await shop.visit(bot);
    for (const _ of [1, 2, 3]) expect((await visitor.say('Do you ship to Canada?')).status).toBe('bot');
  });

  test('a reply that is still being written when an operator takes over is dropped', async () => {
    const visitor = await shop.visit(bot);
    holdReply();
    const answer = visitor.say('Hello');
    await modelIsAsked();
    await visitor.operate('takeover');
    expect(await answer).toMatchObject({ status: 'escalated', answer: null });
    await expect.poll(() => model.requests[0].dropped).toBe(true);
    expect(await visitor.lines()).toEqual(['visitor: Hello', 'event: escalated', 'event: joined']);
  });

  async function heardOf(visitor) {
    await visitor.operate('resolve');
    await expect.poll(visitor.events).toContain('resolved');
    const bodies = shop.receiver.about(visitor.id).map(({ body }) => body);
    return bodies.flatMap(({ transcript, text }) => (transcript ?? text)?.match(/m\d+/g) ?? []).sort();
  }

  test('a message sent at that moment reaches the receiver exactly once', async () => {
    const visitor = await shop.visit(bot);
    const texts = ['m1', 'm2', 'm3', 'm4', 'm5', 'm6'];
    await Promise.all(texts.flatMap((text) => [visitor.say(text), text === 'm3' && visitor.escalate()]));
    expect(await heardOf(visitor)).toEqual(texts);
  });

  test('so do unanswered messages that are too many for the transcript', async () => {
    const visitor = await shop.visit(bot);
    holdReply();
    const texts = Array.from({ length: 23 }, (_, n) => `m${10 + n}`);
    const answers = Promise.all(texts.map((text) => visitor.say(text)));
    await expect.poll(visitor.lines).toHaveLength(texts.length);
    await visitor.escalate();
    await answers;
    expect(await heardOf(visitor)).toEqual(texts);
  });

  test('after a crash a message is answered, unless a tool had begun to act on it', async () => {
    const able = await shop.bot({ visitor_tools: ['read_page'] });
    const [waiting, acting] = [await shop.visit(able), await shop.visit(able)];
    const pageReads = () => shop.receiver.requests.filter(({ path }) => path === '/page').length;
    shop.receiver.answer = ({ path }) => (path === '/page' ? 'hang' : 200);
    model.script = ({ said }) =>
      said.endsWith('Act') ? { call: 'read_page', args: { url: `${shop.receiver.url}/page` } } : new Promise(() => {});
    const lost = Promise.allSettled([waiting.say('Wait', 'a'), acting.say('Act', 'a')]);
    await expect.poll(() => [model.requests.length, pageReads()]).toEqual([2, 1]);
    model.script = () => 'Okay.';
    await shop.crashAndRestart();
    await lost;

    await expect.poll(waiting.lines).toEqual(['visitor: Wait', 'bot: Okay.']);
    await expect.poll(acting.lines).toEqual(['visitor: Act', 'event: escalated']);
    expect([(await waiting.say('Wait', 'a')).answer, pageReads()]).toEqual(['Okay.', 1]);
  });
});
