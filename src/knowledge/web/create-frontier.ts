import { setImmediate } from 'node:timers/promises';

/** The addresses that a crawl has yet to visit. */
interface Frontier {
  /** Keeps those that are new, inside the site, and may be documents. */
  add(links: string[]): Promise<void>;
  next(): URL | undefined;
  waiting(): number;
  /** For an address reached another way, such as a redirect: true the first time, if it is inside the site. */
  claim(url: URL): boolean;
}

const NOT_DOCUMENTS =
  /\.(jpe?g|png|gif|webp|avif|svg|ico|css|m?js|json|xml|rss|zip|gz|rar|7z|exe|dmg|mp[34]|webm|mov|wav|woff2?|ttf)$/i;
const TRACKING = /^(utm_|fbclid$|gclid$|phpsessid$)/i;
const LINKS_A_TURN = 200;

export const siteOf = ({ host }: URL): string => host.replace(/^www\./, '');
const keyOf = (url: URL): string => url.origin + url.pathname + url.search;

/** The site is `root`'s host, with or without "www.", from `root`'s folder down. */
export function createFrontier(root: URL, most: number): Frontier {
  const folder = new URL('.', root).pathname;
  const known = new Set<string>();
  const visited = new Set<string>();
  // Queries are mostly sortings and filters of what the plain addresses show, so they go last.
  const [plain, queried]: [URL[], URL[]] = [[], []];
  const isInside = (url: URL): boolean =>
    /^https?:$/.test(url.protocol) && siteOf(url) === siteOf(root) && url.pathname.startsWith(folder);
  const claim = (url: URL): boolean => isInside(url) && visited.size < visited.add(keyOf(url)).size;

  return {
    async add(links) {
      for (const [index, link] of links.entries()) {
        if (index % LINKS_A_TURN === LINKS_A_TURN - 1) await setImmediate();
        const url = URL.parse(link);
        if (!url || !isInside(url) || NOT_DOCUMENTS.test(url.pathname)) continue;
        for (const name of [...url.searchParams.keys()]) if (TRACKING.test(name)) url.searchParams.delete(name);
        const list = url.search ? queried : plain;
        if (list.length >= most || known.has(keyOf(url))) continue;
        known.add(keyOf(url));
        list.push(url);
      }
    },
    next() {
      for (;;) {
        const url = plain.shift() ?? queried.shift();
        if (!url || claim(url)) return url;
      }
    },
    waiting: () => plain.length + queried.length,
    claim,
  };
}
