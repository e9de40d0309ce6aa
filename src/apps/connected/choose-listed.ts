import type { Message } from '../../agent/language-model.ts';
import type { Occasion } from '../../agent/toolbox.ts';
import type { Search } from '../../search/open-search.ts';
import type { Entry } from './to-entry.ts';

export const MAX_LISTED = 12;
const MAX_TOKENS = 8000;
const SHARE_OF_CONTEXT = 1 / 5;
/** A tool stays listed for this many of the user's messages after its use. */
const RECENT_TURNS = 3;
/** Models with less context than this mostly run on the owner's machine, and read a changed prompt slowly. */
const LARGE_CONTEXT = 32_000;
const CANDIDATES = 60;
const MAX_QUERY_LENGTH = 1000;
/** Someone is waiting for a spoken turn. */
const LIVE_WAIT_MS = 15;

function recent(messages: Message[]): Message[] {
  const turns = messages.flatMap(({ role }, index) => (role === 'user' ? [index] : []));
  return messages.slice(turns.at(-1 - RECENT_TURNS) ?? 0);
}

/** The tools that are worth their place in this prompt: all of a few, and the most relevant of many. */
export async function chooseListed(
  entries: Entry[],
  { scope, messages, contextTokens }: Occasion,
  search: Pick<Search, 'rank'>,
): Promise<Set<Entry>> {
  let room = Math.min(MAX_TOKENS, contextTokens * SHARE_OF_CONTEXT);
  // A list that never changes keeps the prompt cacheable.
  if (entries.length <= MAX_LISTED && entries.reduce((sum, entry) => sum + entry.tokens(), 0) <= room) {
    return new Set(entries);
  }

  const listed = new Set(entries.filter(({ tool }) => scope.granted?.includes(tool.name)));
  const limit = listed.size + MAX_LISTED;
  function offer(entry: Entry | undefined): void {
    if (!entry || listed.has(entry) || listed.size >= limit || entry.tokens() > room) return;
    listed.add(entry);
    room -= entry.tokens();
  }

  const lately = recent(messages);
  const used = lately.flatMap((message) => (message.role === 'tool' ? [message.name] : []));
  for (const name of [...new Set(used.reverse())].slice(0, MAX_LISTED / 2)) {
    offer(entries.find(({ tool }) => tool.name === name));
  }

  const [latest, ...earlier] = lately.filter(({ role, text }) => role !== 'tool' && text).reverse();
  const texts = entries.map(({ text }) => text);
  const options = { limit: CANDIDATES, waitMs: scope.audience === 'task' ? undefined : LIVE_WAIT_MS };
  // "Yes, do that" names no tool; the exchange before it does.
  const queries = [latest ? [latest] : [], earlier.slice(0, 2)].map((some) =>
    some.map(({ text }) => text.slice(0, MAX_QUERY_LENGTH)).join('\n'),
  );
  const [now = [], before = []] = await Promise.all(
    queries.map((query) => (query ? search.rank(query, texts, options) : [])),
  );
  const likely = (hits: typeof now): typeof now => hits.filter(({ related }) => related);
  // One large app must not crowd out the rest, and "play some jazz" shares no word with the tool that does it.
  const byApp = Map.groupBy(contextTokens < LARGE_CONTEXT ? likely(now) : now, ({ index }) => entries[index]?.app);
  const bestOfApps = [...byApp.values()].flatMap((hits) => hits.slice(0, 1));
  const chosen = [likely(now).slice(0, 5), bestOfApps.slice(0, 4), likely(before).slice(0, 3), likely(now)];
  for (const { index } of chosen.flat()) offer(entries[index]);
  return listed;
}
