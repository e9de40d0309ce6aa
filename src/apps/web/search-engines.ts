import { z } from 'zod';
import { offThread } from '../../net/off-thread.ts';
import type { Hit, readSearchPage } from './read-search-page.ts';

export interface SearchEngine {
  name: string;
  base: string;
  path(query: string): string;
  /** Undefined when the reply is not a list of results. It may throw for that too. */
  read(bytes: Buffer, signal: AbortSignal): Promise<Hit[] | undefined>;
}

const readOffThread = offThread<typeof readSearchPage>(
  new URL('./read-search-page', import.meta.url),
  'readSearchPage',
);

const wikipediaReply = z.object({
  batchcomplete: z.boolean(),
  query: z
    .object({
      pages: z.array(
        z.object({ index: z.number(), title: z.string(), fullurl: z.string(), extract: z.string().default('') }),
      ),
    })
    .optional(),
});

const searxngReply = z.object({
  results: z.array(z.object({ title: z.string().nullish(), url: z.string().nullish(), content: z.string().nullish() })),
  unresponsive_engines: z.array(z.unknown()).default([]),
});

/** In the order in which they are tried. None needs a key. */
export const KEYLESS_ENGINES: SearchEngine[] = [
  {
    name: 'DuckDuckGo',
    base: 'https://html.duckduckgo.com',
    path: (q) => `/html/?${new URLSearchParams({ q })}`,
    read: (bytes, signal) => readOffThread({ engine: 'duckDuckGo', bytes }, signal),
  },
  {
    name: 'Yahoo',
    base: 'https://search.yahoo.com',
    path: (p) => `/search?${new URLSearchParams({ p })}`,
    read: (bytes, signal) => readOffThread({ engine: 'yahoo', bytes }, signal),
  },
  {
    name: 'Wikipedia',
    base: 'https://en.wikipedia.org',
    path: (gsrsearch) =>
      `/w/api.php?action=query&format=json&formatversion=2&generator=search&gsrlimit=5&prop=extracts%7Cinfo&inprop=url&exintro=1&explaintext=1&exchars=400&${new URLSearchParams({ gsrsearch })}`,
    // An encyclopaedia with nothing on it does not show that the web has nothing.
    read: async (bytes) =>
      wikipediaReply
        .parse(JSON.parse(`${bytes}`))
        .query?.pages.sort((a, b) => a.index - b.index)
        .map(({ title, fullurl, extract }) => ({ title, url: fullurl, snippet: extract })),
  },
];

export const searxng = (base: string): SearchEngine => ({
  name: 'SearXNG',
  base,
  path: (q) => `/search?${new URLSearchParams({ q, format: 'json' })}`,
  async read(bytes) {
    const { results, unresponsive_engines } = searxngReply.parse(JSON.parse(`${bytes}`));
    if (!results.length && unresponsive_engines.length) return undefined;
    return results.map(({ title, url, content }) => ({ title: title ?? '', url: url ?? '', snippet: content ?? '' }));
  },
});
