import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { Header } from 'tar';
import { expect, onTestFinished, test } from 'vitest';
import { unpackBackup } from '../../src/backup/unpack-backup.ts';
import { offThread } from '../../src/net/off-thread.ts';
import { standIn } from '../connected/stand-in.ts';
import { withApps } from '../connected/with-apps.ts';
import { scratchFolder } from '../support/folders.ts';
import { CAPPED, nested } from './capped.ts';
import { mcpStandIn } from './mcp-stand-in.ts';

const MEGABYTE = gzipSync(Buffer.alloc(2 ** 20, 'a'));
/** Ten gigabytes once unpacked: gzip members follow one another. */
const gzipped = (start = '') => Buffer.concat([gzipSync(start), ...Array(10_000).fill(MEGABYTE)]);
const brotli = () =>
  brotliCompressSync(Buffer.alloc(2 ** 26, 'a'), { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } });

const packed = (response, type, encoding, body) =>
  void response.writeHead(200, { 'content-type': type, ...(encoding && { 'content-encoding': encoding }) }).end(body);

test('pages, sitemaps, calendars and replies that swell are refused or cut, under a heap cap', async () => {
  const site = await standIn(({ path }, response) => {
    if (path === '/sitemap.xml.gz') return packed(response, 'application/gzip', '', gzipped());
    return path === '/br'
      ? packed(response, 'text/plain', 'br', brotli())
      : packed(response, 'text/plain', 'gzip', gzipped());
  });
  const env = { BECKON_PRIVATE_TARGETS: new URL(site.url).host, BECKON_CALENDAR_URL: site.url, ...CAPPED };
  const { beckon, call } = await withApps({}, env);
  const [companion] = (await beckon.get('/v1/dashboard/bots')).items;
  const under = `/v1/dashboard/bots/${companion.id}`;

  for (const path of ['/gzip', '/br', '/sitemap.xml.gz']) {
    const { id } = (await beckon.api('POST', `${under}/knowledge`, { url: site.url + path })).body;
    await expect
      .poll(async () => (await beckon.get(`${under}/knowledge/${id}`)).error)
      .toMatch(/over the limit of 50 MB/);
  }
  expect(await call('read_calendar', {})).toContain('over 30 MB');
  await beckon.api('POST', `${under}/actions`, { name: 'act', description: 'Acts.', url: site.url });
  for (const result of [await call('act', {}), await call('read_page', { url: site.url })]) {
    expect(result).toContain('aaaa');
    expect(result.length).toBeLessThan(70_000);
  }
});

test("an MCP server's swelling or deep message fails its call, and its deep schema spoils no turn", async () => {
  const text = '{"content":[{"type":"text","text":"';
  const odd = await mcpStandIn({
    json: (_request, response, start) => packed(response, 'application/json', 'gzip', gzipped(start + text)),
    event: (_request, response, start) =>
      packed(response, 'text/event-stream', 'gzip', gzipped(`data: ${start}${text}`)),
    deep: () => `{"content":[],"structuredContent":${nested(100_000)}}`,
  });
  const tangled = await mcpStandIn({ any() {} }, `{"type":"object","properties":{"a":${nested(100_000)}}}`);
  const { call, reaches, app } = await withApps(
    { MCP_SERVERS: { odd: { url: odd.url }, tangled: { url: tangled.url } } },
    CAPPED,
  );

  await reaches('tangled', 'failed');
  expect((await app('tangled')).error).toContain('nested over the limit of 100 levels');
  for (const [tool, fault] of Object.entries({ deep: '100 levels', json: '10 MB', event: '10 MB' })) {
    await reaches('odd', 'connected');
    expect(await call(`mcp__odd__${tool}`)).toContain(`over the limit of ${fault}`);
  }
});

test('pages that are asked for at once are read in four threads at most', async () => {
  const read = offThread(new URL('../../src/net/page-text', import.meta.url), 'pageText');
  let [threads, most] = [0, 0];
  function count(worker) {
    most = Math.max(most, ++threads);
    worker.prependListener('exit', () => threads--);
  }
  process.on('worker', count);
  onTestFinished(() => void process.off('worker', count));
  const readOne = (signal) => read({ bytes: Buffer.from('<title>A</title>'), contentType: '' }, signal);
  const pages = Array.from({ length: 5 }, () => readOne(new AbortController().signal));
  await expect(readOne(AbortSignal.timeout(1))).rejects.toThrow('timeout');
  expect((await Promise.all(pages)).map(({ title }) => title).join('')).toBe('AAAAA');
  expect(most).toBe(4);
});

test('a backup that swells is refused', async () => {
  const folder = scratchFolder();
  const header = new Header({ path: 'beckon-backup.json', type: 'File', size: 2 ** 32 });
  header.encode();
  writeFileSync(join(folder, 'backup'), gzipped(header.block));
  await expect(unpackBackup(join(folder, 'backup'), scratchFolder(), () => {})).rejects.toThrow(
    /over 50 MB|free on this disk/,
  );
});
