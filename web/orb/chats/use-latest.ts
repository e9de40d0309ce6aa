import { useCallback, useState } from 'react';
import type { Page } from '../../../src/protocol/page.ts';
import { request } from '../../shared/request.ts';
import { useResource } from '../../shared/use-resource.ts';

const PAGE_SIZE = 100;

interface Latest<Item> {
  /** Newest first. */
  items?: Item[];
  problem?: string;
  /** Missing when all are shown. */
  showOlder?(): void;
}

/** As much of a paged list as the owner has asked to see, so that a turn costs no more after years than on the first day. */
export function useLatest<Item>(path: string, revision: number): Latest<Item> {
  const [wanted, setWanted] = useState(PAGE_SIZE);
  const read = useCallback(
    async (from: string): Promise<Page<Item>> => {
      let list = await request<Page<Item>>('GET', `${from}?limit=${PAGE_SIZE}`);
      while (list.next_cursor && list.items.length < wanted) {
        const older = await request<Page<Item>>('GET', `${from}?limit=${PAGE_SIZE}&cursor=${list.next_cursor}`);
        list = { ...older, items: [...list.items, ...older.items] };
      }
      return list;
    },
    [wanted],
  );
  const { data, problem } = useResource(path, revision, read);
  const showOlder = data?.next_cursor ? (): void => setWanted(data.items.length + PAGE_SIZE) : undefined;
  return { items: data?.items, problem, showOlder };
}
