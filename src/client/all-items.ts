import type { Page } from '../protocol/page.ts';

/** Every item of a list, fetched a page at a time: `allItems((page) => beckon.runs.list(botId, page))`. */
export async function* allItems<Item>(
  list: (page: { limit: number; cursor?: string }) => Promise<Page<Item>>,
): AsyncIterable<Item> {
  let cursor: string | undefined;
  do {
    const page = await list({ limit: 200, cursor });
    yield* page.items;
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
}
