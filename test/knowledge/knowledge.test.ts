import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { scratchFolder } from '../support/folders.ts';
import { startScriptedModel, usingModel } from '../support/scripted-model.ts';
import { beckonForTest, startBeckon } from '../support/start-beckon.ts';
import { isStored } from '../support/stored.ts';
import { docxOf, pdfOf, wordTable } from './make-files.ts';

let model;
let beckon;
let site;
const patiently = { timeout: 60_000, interval: 25 };
const manyRows = (count) => `sku,name\n${Array.from({ length: count }, (_, n) => `S${n},Item${n}`).join('\n')}`;

/** A site whose `pages` map a path to HTML, or to `[status, headers, body]`. */
async function startSite() {
  const state = { pages: {}, requests: [] };
  const server = createServer(({ url }, response) => {
    state.requests.push(url);
    const page = (typeof state.pages === 'function' ? state.pages(url) : state.pages[url]) ?? [404];
    const [status, headers, body] = Array.isArray(page) ? page : [200, { 'content-type': 'text/html' }, page];
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${server.address().port}`;
  const serve = (pages) => Object.assign(state, { pages, requests: [] });
  return { host, url: `http://${host}`, state, serve, close: () => server.close().closeAllConnections() };
}

async function knowledgeOf(server, botId = undefined) {
  const id = botId ?? (await server.api('POST', '/v1/dashboard/bots', { name: 'Shop' })).body.id;
  const path = `/v1/dashboard/bots/${id}/knowledge`;
  const settled = ({ body }) =>
    vi.waitFor(async () => {
      const document = await server.get(`${path}/${body.id}`);
      expect(document.status).toMatch(/ready|failed/);
      return document;
    }, patiently);
  async function upload(name, content, fields = {}) {
    const body = new FormData();
    body.append('file', new Blob([content]), name);
    for (const [field, value] of Object.entries(fields)) body.append(field, value);
    const response = await fetch(server.url + path, { method: 'POST', body });
    return { status: response.status, body: await response.json() };
  }
  const post = (body, to = '') => server.api('POST', path + to, body);
  const search = async (query, limit = 20) => (await post({ query, limit }, '/search')).body.items;
  const texts = async (query) => (await search(query)).map(({ text }) => text);
  return { id, path, settled, upload, post, search, texts, add: async (body) => settled(await post(body)) };
}

beforeAll(async () => {
  [model, site] = await Promise.all([startScriptedModel(), startSite()]);
  beckon = await startBeckon({ env: { ...usingModel(model), BECKON_PRIVATE_TARGETS: site.host } });
}, 60_000);
afterAll(async () => {
  await beckon?.close();
  model.close();
  site.close();
});

describe('documents', { timeout: 90_000 }, () => {
  test('a text is accepted, indexed, listed and found, for its own bot only', async () => {
    const [bot, other] = [await knowledgeOf(beckon), await knowledgeOf(beckon)];
    const text = 'Повернення товару можливе протягом 14 днів.';
    const accepted = await bot.post({ title: 'Правила', text });
    expect(accepted).toMatchObject({ status: 202, body: { status: 'indexing' } });
    const document = await bot.settled(accepted);
    expect(document).toMatchObject({ status: 'ready', progress: 1, passages: 1, error: null, kind: 'text' });
    expect(await beckon.get(bot.path)).toEqual({ items: [document], next_cursor: null });
    expect(await bot.search('повернути товар')).toEqual([
      { document_id: document.id, title: 'Правила', text, score: expect.any(Number), url: null },
    ]);
    expect(await other.search('повернути товар')).toEqual([]);
    expect((await beckon.api('DELETE', `${other.path}/${document.id}`)).status).toBe(404);
  });

  test('files are found with their very values, and a bad one fails alone', async () => {
    const bot = await knowledgeOf(beckon);
    const accepted = [
      await bot.upload('scan.pdf', pdfOf([[]])),
      await bot.upload('cut.docx', docxOf('').subarray(0, 60)),
      await bot.upload('Ціни.CSV', 'sku,region\n00123,NA'),
      await bot.upload('policy.csv', 'Returns;30 days, unused'),
      await bot.upload(
        'table.docx',
        docxOf(
          wordTable([
            ['Item', 'Warranty'],
            ['Kettle', '2 years'],
          ]),
        ),
      ),
      await bot.upload('old.txt', Buffer.from('Caf\xe9 cr\xe8me', 'latin1'), {
        encoding: 'windows-1252',
        title: 'Menu',
      }),
    ];
    const [scan, cut, ...good] = await Promise.all(accepted.map(bot.settled));
    expect(scan).toMatchObject({ status: 'failed', error: expect.stringContaining('no text') });
    expect(cut).toMatchObject({ status: 'failed', error: expect.stringContaining('damaged') });
    expect(good.map(({ title }) => title)).toEqual(['Ціни.CSV', 'policy.csv', 'table.docx', 'Menu']);
    expect((await bot.texts('00123'))[0]).toBe('sku: 00123 | region: NA');
    expect((await bot.texts('returns'))[0]).toBe('Returns | 30 days, unused');
    expect((await bot.texts('kettle'))[0]).toBe('Item: Kettle | Warranty: 2 years');
    expect((await bot.texts('café'))[0]).toBe('Café crème');
  });

  test('bad input is refused with its cause, and leaves nothing', async () => {
    const bot = await knowledgeOf(beckon);
    const raw = async (type, body) => {
      const response = await fetch(beckon.url + bot.path, { method: 'POST', headers: { 'content-type': type }, body });
      return { status: response.status, body: await response.json() };
    };
    const cutShort = '--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\nhalf';
    for (const [reply, status, cause] of [
      [await bot.post({ title: 'x' }), 400, 'either text or url'],
      [await bot.post({ text: ' ' }), 400, 'blank'],
      [await bot.post(undefined), 400, 'multipart'],
      [await bot.post({ url: new URL(model.url).origin }), 400, 'BECKON_PRIVATE_TARGETS'],
      [await bot.post({ url: 'shop.example' }), 400, 'http://'],
      [await bot.upload('photo.png', 'x'), 400, 'PDF, DOCX'],
      [await bot.upload('a.txt', ''), 400, 'empty'],
      [await bot.upload('a.txt', 'x', { encoding: 'klingon' }), 400, 'not an encoding'],
      [await bot.upload('a.txt', Buffer.alloc(50 * 2 ** 20 + 1)), 413, '50 MB'],
      [await raw('multipart/form-data', 'x'), 400, 'could not be read'],
      [await raw('multipart/form-data; boundary=b', cutShort), 400, 'could not be read'],
    ]) {
      expect(reply).toMatchObject({ status, body: { detail: expect.stringContaining(cause) } });
    }
    expect((await beckon.get(bot.path)).items).toEqual([]);
  });

  test('deleting a document or its bot leaves none of it on disk', async () => {
    const bot = await knowledgeOf(beckon);
    const { id } = await bot.add({ text: 'The code is zqxjvk.' });
    await bot.add({ text: 'The other is wvkqzj.' });
    expect(await isStored(beckon, 'zqxjvk')).toBe(true);
    expect((await beckon.api('DELETE', `${bot.path}/${id}`)).body).toEqual({ deleted: true, id });
    expect([await isStored(beckon, 'zqxjvk'), await isStored(beckon, 'wvkqzj')]).toEqual([false, true]);

    const busy = (await bot.upload('big.csv', manyRows(20_000).replaceAll('Item', 'jjqqxx'))).body;
    await vi.waitFor(async () => expect(await bot.texts('S1')).toContain('sku: S1 | name: jjqqxx1'), patiently);
    await beckon.api('DELETE', `${bot.path}/${busy.id}`);
    expect(await bot.texts('S1')).not.toContain('sku: S1 | name: jjqqxx1');
    await vi.waitFor(async () => expect(await isStored(beckon, 'jjqqxx')).toBe(false), patiently);

    await beckon.api('DELETE', `/v1/dashboard/bots/${bot.id}`);
    await vi.waitFor(async () => expect(await isStored(beckon, 'wvkqzj')).toBe(false), patiently);
  });

  test('indexing that is killed half-way is finished after a restart, with nothing twice', async () => {
    const options = { user: scratchFolder(), env: usingModel(model) };
    const first = await beckonForTest(options);
    const before = await knowledgeOf(first);
    const accepted = await before.upload('big.csv', manyRows(4000));
    await vi.waitFor(async () => {
      expect((await first.get(`${before.path}/${accepted.body.id}`)).progress).toBeGreaterThan(0);
    }, patiently);
    await first.stop('SIGKILL');
    const after = await knowledgeOf(await beckonForTest(options), before.id);
    expect(await after.settled(accepted)).toMatchObject({ status: 'ready', passages: 4000 });
    for (const n of [0, 3999]) {
      expect((await after.texts(`Item${n}`)).filter((text) => text.endsWith(`Item${n}`))).toHaveLength(1);
    }
  });
});

describe('the web', { timeout: 90_000 }, () => {
  const page = (title, body) => `<title>${title}</title><main>${body}</main><footer>Phone 555</footer>`;
  const links = (...paths) => paths.map((path) => `<a href="${path}"></a>`).join('');

  test('reindexing replaces a page, and keeps the old text when that fails', async () => {
    const bot = await knowledgeOf(beckon);
    const reindex = async () => bot.settled(await bot.post(undefined, `/${id}/reindex`));
    site.serve({ '/old': [301, { location: '/tea' }], '/tea': `<title>Tea</title>Tea costs 4.${links('/more')}` });
    const { id } = await bot.add({ url: `${site.url}/old` });
    expect(await bot.search('tea')).toMatchObject([{ title: 'Tea', text: 'Tea costs 4.', url: `${site.url}/tea` }]);
    expect(site.state.requests).toEqual(['/old', '/tea']);
    site.serve({ '/old': 'Tea costs 5.' });
    await reindex();
    expect(await bot.texts('tea')).toEqual(['Tea costs 5.']);
    site.serve({});
    expect(await reindex()).toMatchObject({ status: 'failed', error: expect.stringContaining('404') });
    expect(await bot.texts('tea')).toEqual(['Tea costs 5.']);
  });

  test('a site is read by its links and sitemaps, within robots.txt', async () => {
    const xml = (body) => [200, { 'content-type': 'application/xml' }, body];
    const away = new URL(model.url).origin;
    const home = page(
      'Home',
      `Welcome${links('/a?utm_source=x', '/a#b', '/index.html', '/private/x', '/hop', '/out', away, '/gone', '/draft', '/logo.png', '/terms.pdf')}`,
    );
    site.serve({
      '/robots.txt': [200, {}, `User-agent: *\nDisallow: /private\nSitemap: ${site.url}/maps.xml`],
      '/maps.xml': xml(`<sitemapindex><sitemap><loc>${site.url}/one.xml.gz</loc></sitemap></sitemapindex>`),
      '/one.xml.gz': [200, {}, gzipSync(`<urlset><url><loc>${site.url}/orphan</loc></url></urlset>`)],
      '/': home,
      '/index.html': home,
      '/a': page('Mug', 'Costs ten'),
      '/orphan': page('Cup', 'Costs ten'),
      '/hop': [302, { location: '/private/y' }],
      '/out': [302, { location: away }],
      '/draft': '<meta name=robots content=noindex>Costs nothing',
      '/terms.pdf': [200, { 'content-type': 'application/pdf' }, pdfOf([[['Refunds take a week.', 50, 700]]])],
    });
    const bot = await knowledgeOf(beckon);
    const document = await bot.add({ url: site.url, site: true });
    expect(document).toMatchObject({ status: 'ready', title: 'Home', pages: 4, passages: 5 });
    expect(document.warnings.join()).toMatch(/\/gone was left out.*404.*forbids 2/);
    expect(site.state.requests.filter((path) => /private|logo|^\/a/.test(path))).toEqual(['/a']);
    expect((await bot.search('costs ten', 2)).map(({ title }) => title).sort()).toEqual(['Cup', 'Mug']);
    expect((await bot.search('refunds'))[0].url).toBe(`${site.url}/terms.pdf`);
  });

  test('an endless site is read up to max_pages', async () => {
    site.serve((path) => (path.includes('.') ? undefined : page(path, `At ${path}${links(`${path}a`, `${path}b`)}`)));
    const document = await (await knowledgeOf(beckon)).add({ url: site.url, site: true, max_pages: 6 });
    expect(document).toMatchObject({ status: 'ready', pages: 6, warnings: [expect.stringContaining('max_pages')] });
  });

  test.each([
    [() => ({ '/': [302, { location: new URL(model.url).origin }] }), false, 'not a public address'],
    [() => ({ '/': [302, { location: '/' }] }), false, 'redirects too many times'],
    [() => ({ '/': '<div id=app></div><script>draw()</script>' }), false, 'no text'],
    [() => ({ '/': 'Hi', '/robots.txt': [200, {}, 'User-agent: beckon\nDisallow: /'] }), true, 'forbids'],
    [() => ({ '/': 'Hi', '/robots.txt': [503] }), true, 'robots.txt could not be read'],
  ])('fails with the cause (%#)', async (pages, whole, cause) => {
    site.serve(pages());
    const document = await (await knowledgeOf(beckon)).add({ url: site.url, site: whole });
    expect(document).toMatchObject({ status: 'failed', error: expect.stringContaining(cause) });
  });
});

test("the companion gets its own knowledge, and no other bot's, once it has some", { timeout: 90_000 }, async () => {
  const { items } = await beckon.get('/v1/dashboard/bots?limit=1000');
  const own = await knowledgeOf(beckon, items.find(({ companion }) => companion).id);
  async function ask(text) {
    const { session_id } = (await beckon.api('POST', '/api/sessions', {})).body;
    const { body } = await beckon.api('POST', `/api/sessions/${session_id}/messages`, { text });
    const request = model.requests.findLast(({ said, tools }) => said.endsWith(text) && tools);
    return { answer: body.answer, sent: JSON.stringify(request) };
  }
  await (await knowledgeOf(beckon)).add({ text: 'The boiler reset code is 9999.' });
  expect((await ask('What is the boiler reset code?')).sent).not.toMatch(/search_knowledge|is 9999/);

  await own.add({ title: 'House', text: 'The boiler reset code is 4711.' });
  const { sent } = await ask('What is the boiler reset code?');
  expect(sent).toMatch(/is 4711.*search_knowledge/);
  expect(sent).not.toContain('is 9999');
  expect((await ask('Sing me a lullaby')).sent).not.toContain('is 4711');

  model.script = ({ last }) =>
    last.role === 'tool' ? last.content : { call: 'search_knowledge', args: { query: 'boiler' } };
  expect((await ask('Look it up')).answer).toContain('is 4711');
});
