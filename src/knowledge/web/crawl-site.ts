import { createHash } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Unreadable } from '../reading/unreadable.ts';
import { createFrontier, siteOf } from './create-frontier.ts';
import { fetchPage, type Page, type Web } from './fetch-page.ts';
import { fetchRobots, type Robots } from './fetch-robots.ts';

const MAX_SITEMAPS = 50;
const MAX_HOURS = 2;
const MAX_DELAY_MS = 60_000;
/** Bounds a site whose links lead mostly to nothing new. */
const TRIES_A_PAGE = 5;
const MAX_LISTED_FAILURES = 10;

/**
 * Yields each page of a site once, with an estimate of the share that is done. What stands around every page comes only
 * with the first. `warn` is told what was left out.
 */
export async function* crawlSite(
  web: Web,
  start: URL,
  maxPages: number,
  warn: (message: string) => void,
): AsyncGenerator<Page & { share: number }> {
  const robots = new Map<string, Promise<Robots>>();
  const seen = new Set<string>();
  const endsAt = Date.now() + MAX_HOURS * 3_600_000;
  let [pages, failures, forbidden, lastFetchAt] = [0, 0, 0, 0];

  function robotsOf({ origin }: URL): Promise<Robots> {
    const rules = robots.get(origin) ?? fetchRobots(web, origin);
    robots.set(origin, rules);
    return rules;
  }

  async function mayFetch(url: URL): Promise<boolean> {
    const { allows, delayMs } = await robotsOf(url);
    if (!allows(url)) {
      forbidden++;
      return false;
    }
    const waitMs = lastFetchAt + Math.min(delayMs, MAX_DELAY_MS) - Date.now();
    if (waitMs > 0) await setTimeout(waitMs, undefined, { signal: web.signal });
    lastFetchAt = Date.now();
    return true;
  }

  const skip =
    (url: URL, quietly = false) =>
    (error: unknown): undefined => {
      if (!(error instanceof Unreadable)) throw error;
      if (!quietly && ++failures <= MAX_LISTED_FAILURES) warn(`${url.href} was left out. ${error.message}`);
    };

  function isNew(texts: string[]): boolean {
    const hash = createHash('sha256');
    for (const text of texts) hash.update(text);
    return seen.size < seen.add(hash.digest('base64')).size;
  }

  const first = await fetchPage(web, start, mayFetch);
  if (!first) throw new Unreadable("The site's robots.txt forbids reading this address.");
  // A home page that redirects to /en/ still stands for the whole site.
  const landed = new URL(first.url);
  const root = start.pathname === '/' || first.format === 'xml' ? new URL('/', landed) : landed;
  const frontier = createFrontier(root, maxPages * TRIES_A_PAGE);
  frontier.claim(landed);

  const declared = (await robotsOf(root)).sitemaps;
  const guess = new URL('/sitemap.xml', root).href;
  const sitemaps = new Set(first.format === 'xml' ? first.sitemaps : declared.length ? declared : [guess]);
  await frontier.add(first.links ?? []);
  // The set grows as sitemap indexes are read.
  let sitemapsTried = 0;
  for (const address of sitemaps) {
    if (++sitemapsTried > MAX_SITEMAPS) break;
    const url = URL.parse(address, root.href);
    if (!url || (siteOf(url) !== siteOf(root) && !declared.includes(address))) continue;
    const sitemap = await fetchPage(web, url, mayFetch).catch(skip(url, address === guess));
    if (sitemap?.format !== 'xml') continue;
    await frontier.add(sitemap.links ?? []);
    for (const more of sitemap.sitemaps ?? []) sitemaps.add(more);
  }

  let page: Page | undefined = first;
  for (let tries = 1; ; tries++) {
    if (page?.chunks.length && !page.noindex && isNew([page.title ?? '', ...page.chunks.map(({ text }) => text)])) {
      const chunks = page.chunks.filter(({ text, around }) => !around || isNew([text]));
      pages++;
      yield { ...page, chunks, share: pages / Math.min(maxPages, pages + frontier.waiting()) };
    }
    const url = frontier.next();
    if (!url) break;
    if (pages >= maxPages || tries >= maxPages * TRIES_A_PAGE || Date.now() > endsAt) {
      const limit = Date.now() > endsAt ? `${MAX_HOURS} hours` : 'max_pages';
      warn(`The site has more pages than were read within the limit of ${limit}.`);
      break;
    }
    const admit = async (to: URL, hop: number): Promise<boolean> => (hop === 0 || frontier.claim(to)) && mayFetch(to);
    page = await fetchPage(web, url, admit).catch(skip(url));
    await frontier.add(page?.links ?? []);
  }
  if (failures > MAX_LISTED_FAILURES) warn(`${failures - MAX_LISTED_FAILURES} more addresses could not be read.`);
  if (forbidden) warn(`The site's robots.txt forbids ${forbidden} of the addresses found.`);
}
