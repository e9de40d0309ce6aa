import { gzipSync } from 'node:zlib';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { startSite, withTools } from './with-tools.ts';

const [site, engines, unlisted] = [await startSite(), await startSite(), await startSite()];
const { beckon, use, testConnection } = await withTools({
  BECKON_PRIVATE_TARGETS: site.host,
  BECKON_SEARCH_BASE_URL: engines.url,
});

const result = (kind, href, title) =>
  `<div class="result results_links ${kind}"><div class="links_main result__body"><h2 class="result__title">
   <a rel="nofollow" class="result__a" href="${href}">${title}</a></h2>
   <a class="result__snippet" href="${href}">About <b>${title}</b>.</a></div></div>`;
const DUCKDUCKGO = [
  result('result--ad', 'https://duckduckgo.com/y.js?ad_domain=ads.example', 'Buy'),
  result('web-result', '//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F%3Fx%3D1&amp;rut=5', 'Tea &amp; cake'),
  result('web-result', 'https://b.example/', 'Київ'),
].join('');
const CHALLENGE = [202, '<div class="anomaly-modal__title">Are you a bot?</div>'];
const YAHOO = `<div class="algo"><div class="compTitle"><a href="https://r.search.yahoo.com/_ylt=A/RV=2/RU=https%3a%2f%2fc.example%2f/RK=2/RS=x">
  <h3 class="title">Tea</h3></a></div><div class="compText"><p>A drink.</p></div></div>`;
const page = (index, title) => ({ index, title, fullurl: `https://w.example/${title}`, extract: 'Text.' });
const WIKIPEDIA = JSON.stringify({ batchcomplete: true, query: { pages: [page(2, 'Cake'), page(1, 'Tea')] } });

function serve(server, replies) {
  server.answer = ({ url }, response) => {
    const [status, body, headers] = replies[url.split('?')[0]] ?? [429];
    response.writeHead(status, { 'content-type': 'text/html', ...headers }).end(body);
  };
}

beforeEach(() => {
  engines.requests.length = 0;
});

test('a search gives real addresses and no advertisements', async () => {
  serve(engines, { '/html/': [200, DUCKDUCKGO] });
  expect((await use('web_search', { query: 'C++ & tea' })).split('\n')).toEqual([
    'Results from DuckDuckGo:',
    '- Tea & cake (https://a.example/?x=1): About Tea & cake.',
    '- Київ (https://b.example/): About Київ.',
  ]);
  expect(engines.requests).toMatchObject([{ url: '/html/?q=C%2B%2B+%26+tea' }]);
  expect(await testConnection('search')).toEqual({ ok: true, detail: 'Connected. Results from DuckDuckGo: 2.' });
});

test.each([
  ['The search found nothing.', { '/html/': [200, '<div class="result result--no-result">No results.</div>'] }],
  ['Results from Yahoo:\n- Tea (https://c.example/): A drink.', { '/html/': CHALLENGE, '/search': [200, YAHOO] }],
  ['Results from Wikipedia:\n- Tea (https://w.example/Tea): Text.\n- Cake', { '/w/api.php': [200, WIKIPEDIA] }],
  ['limiting requests, so try again later.', { '/html/': CHALLENGE, '/w/api.php': [200, '{"error":{}}'] }],
])('the engines are tried in turn: %j', async (told, replies) => {
  serve(engines, replies);
  expect(await use('web_search', { query: 'tea' })).toContain(told);
});

test("the owner's SearXNG may be private, and is then the only one asked", async () => {
  const choose = (SEARXNG_URL) => beckon.api('PUT', '/api/settings', { text_settings: { SEARXNG_URL } });
  await choose(`${engines.url}/searx/`);
  onTestFinished(() => choose(''));
  serve(engines, {
    '/searx/search': [200, '{"results":[{"title":"Tea","url":"https://a.example/","content":"Hot."}]}'],
  });
  expect(await use('web_search', { query: 'tea' })).toBe('Results from SearXNG:\n- Tea (https://a.example/): Hot.');
  serve(engines, { '/searx/search': [403] });
  expect(await use('web_search', { query: 'tea' })).toContain('search.formats');
  expect(engines.requests.map(({ url }) => url)).toEqual(Array(2).fill('/searx/search?q=tea&format=json'));
});

test('a page is read as text, in its own charset, after a redirect', async () => {
  const html = Buffer.from('<meta charset="latin1"><title>Menu</title><script>track()</script><p>Café', 'latin1');
  serve(site, { '/old': [301, '', { location: '/new' }], '/new': [200, html] });
  expect(await use('read_page', { url: `${site.url}/old` })).toBe(`Menu (${site.url}/new)\nCafé`);
});

test('a long page is read in parts that join up', async () => {
  const text = Array.from({ length: 1500 }, (_, number) => `слово${number}`).join(',');
  serve(site, { '/': [200, text, { 'content-type': 'text/plain' }] });
  let read = '';
  for (let start = 0; start >= 0; ) {
    const [, part, more] = (await use('read_page', { url: site.url, start })).split('\n');
    read += part;
    start = Number(more?.match(/\d+/));
  }
  expect(read).toBe(text);
});

test.each([
  ['not a public address', [302, '', { location: unlisted.url }]],
  ['redirected elsewhere', [302, '', { location: '/' }]],
  ['nothing at that address (HTTP 404)', [404, 'Gone']],
  ['a file (image/png)', [200, 'PNG', { 'content-type': 'image/png' }]],
  ['no text to read', [200, '<script>render()</script>']],
  [
    'There is more',
    [200, gzipSync('a'.repeat(50_000_000)), { 'content-type': 'text/plain', 'content-encoding': 'gzip' }],
  ],
])('read_page says "%s"', async (told, reply) => {
  serve(site, { '/': reply });
  expect(await use('read_page', { url: site.url })).toContain(told);
  expect(unlisted.requests).toEqual([]);
});

test('read_page takes only public web addresses', async () => {
  expect(await use('read_page', { url: unlisted.url })).toContain('BECKON_PRIVATE_TARGETS');
  expect(await use('read_page', { url: 'data:text/plain,hello' })).toContain('must be a web address');
  expect(unlisted.requests).toEqual([]);
});
