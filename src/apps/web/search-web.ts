import type { Core } from '../../core.ts';
import { download, downloadOwn } from '../download.ts';
import { oneLine } from '../one-line.ts';
import { withinTime } from '../within-time.ts';
import type { Hit } from './read-search-page.ts';
import { KEYLESS_ENGINES, type SearchEngine, searxng } from './search-engines.ts';

export type SearchParts = Pick<Core, 'http' | 'settings' | 'env'>;

/** For all engines together. */
const TIME_LIMIT_MS = 18_000;
const MAX_REPLY_BYTES = 2 * 1024 * 1024;
const MAX_HITS = 6;
const HEADERS = { 'user-agent': 'Mozilla/5.0 (compatible; Beckon)' };

function listOf(hits: Hit[]): string[] {
  const usable = hits.filter(({ url }) => /^https?:\/\/\S{1,500}$/.test(url));
  return [...new Map(usable.map((hit) => [hit.url, hit])).values()]
    .slice(0, MAX_HITS)
    .map(({ title, url, snippet }) => `- ${oneLine(title, 150)} (${url}): ${oneLine(snippet, 400)}`);
}

/** With a SearXNG address the query goes nowhere else: whoever sets one has chosen who sees it. */
export async function searchWeb(
  { http, settings, env }: SearchParts,
  query: string,
): Promise<{ engine: string; lines: string[] }> {
  const own = settings.get('SEARXNG_URL');
  const engines = own ? [searxng(own)] : KEYLESS_ENGINES;

  async function ask({ name, base, path, read }: SearchEngine, signal: AbortSignal): Promise<Hit[]> {
    const request = { service: name, maxBytes: MAX_REPLY_BYTES, headers: HEADERS, signal };
    const chosen = own || env.BECKON_SEARCH_BASE_URL;
    const { bytes } = await (chosen
      ? downloadOwn(chosen + path(query), request)
      : download(http, base + path(query), request));
    return (
      (await read(bytes, signal).catch(() => undefined)) ?? Promise.reject(new Error(`${name} gave no usable results.`))
    );
  }

  for (const engine of engines) {
    try {
      const hits = await withinTime(
        TIME_LIMIT_MS / engines.length,
        `${engine.name} did not answer in time.`,
        (signal) => ask(engine, signal),
      );
      return { engine: engine.name, lines: listOf(hits) };
    } catch (error) {
      if (!own) continue;
      const { message } = error as Error;
      throw message.includes('HTTP 403')
        ? new Error('SearXNG refused access; add json to search.formats in its settings.yml.')
        : error;
    }
  }
  throw new Error('The search services are out of reach or are limiting requests, so try again later.');
}
