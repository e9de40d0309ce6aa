// Keeps a Beckon busy, from a process of its own so that the microphone stays on time.
//
//   load-process.ts BECKON_URL SITE_PORT SIGNALS_A_SECOND
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KnowledgeDocument } from '../../src/protocol/knowledge.ts';
import { openSignalBot } from '../signals/open-signal-bot.ts';
import { sendSignals } from '../signals/send-signals.ts';
import { replyFor } from './replies.ts';

const PAGES = 1000;
const PARAGRAPHS = 20;
const [url = '', port, rate] = process.argv.slice(2);

const site = createServer((request, response) => {
  const page = Number(request.url?.match(/\d+$/)?.[0] ?? 0);
  const text = Array.from({ length: PARAGRAPHS }, (_, i) => `<p>${request.url} ${replyFor(page + i)} ${page * i}</p>`);
  const links = [1, 2].map((step) => `<a href="${(2 * page + step) % PAGES}">More</a>`);
  if (!request.url?.startsWith('/edition')) response.writeHead(404).end();
  else response.writeHead(200, { 'content-type': 'text/html' }).end(`<title>${page}</title>${text.join('')}${links}`);
});
await once(site.listen(Number(port), '127.0.0.1'), 'listening');

const bot = await openSignalBot(url);
const done = { signals: 0, pages: 0 };
process.on('disconnect', () => process.exit());
process.on('message', () => process.send?.(done));

async function indexSites(): Promise<never> {
  for (let edition = 0; ; edition++) {
    const source = { url: `http://127.0.0.1:${port}/edition${edition}/`, site: true, max_pages: PAGES };
    let document = await bot.call<KnowledgeDocument>('POST', '/knowledge', source);
    for (const before = done.pages; document.status !== 'ready'; await sleep(500)) {
      document = await bot.call<KnowledgeDocument>('GET', `/knowledge/${document.id}`);
      if (document.error) throw new Error(document.error);
      done.pages = before + (document.pages ?? 0);
    }
  }
}

async function pourSignals(): Promise<never> {
  const trigger = await bot.newTrigger(false);
  for (;;) done.signals += (await sendSignals(trigger, 1024, { duration: 5, overallRate: Number(rate) })).count;
}

await Promise.all([indexSites(), pourSignals()]);
