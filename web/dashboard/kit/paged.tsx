import type { ReactNode } from 'react';
import type { Topic } from '../../../src/protocol/dashboard.ts';
import type { Page } from '../../../src/protocol/page.ts';
import { Loaded } from './loaded.tsx';
import { Pager } from './pager.tsx';
import { useRoute, withQuery } from './route.ts';
import { useLive } from './use-live.ts';

interface Props<Item> {
  /** A route that answers `{items, next_cursor}`, with any filters of its own. */
  path: string | undefined;
  topics: readonly Topic[];
  empty: ReactNode;
  limit?: number;
  /** Where the address keeps the list's place. A second list on a page needs another name. */
  place?: string;
  children(items: Item[]): ReactNode;
}

/** A live list, one page at a time, so that its cost does not grow with the table. */
export function Paged<Item>({ path, topics, empty, limit = 25, place = 'after', children }: Props<Item>): ReactNode {
  const route = useRoute();
  const cursors = route.query[place]?.split('.') ?? [];
  const page = useLive<Page<Item>>(path && withQuery(path, { limit: String(limit), cursor: cursors.at(-1) }), topics);
  const at = (trail: string[]): string => withQuery(route.path, { ...route.query, [place]: trail.join('.') });
  const next = page.data?.next_cursor;
  return (
    <>
      <Loaded of={page}>{({ items }) => (items.length > 0 ? children(items) : empty)}</Loaded>
      <Pager
        newer={cursors.length > 0 ? at(cursors.slice(0, -1)) : undefined}
        older={next ? at([...cursors, next]) : undefined}
      >
        Page {cursors.length + 1}
      </Pager>
    </>
  );
}
