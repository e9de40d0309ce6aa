import type { Bot } from '../../../../src/protocol/bots.ts';
import type { Page } from '../../../../src/protocol/page.ts';
import { type Live, useLive } from '../../kit/use-live.ts';
import { ALL, API } from '../parts/paths.ts';

/** The companion first, and then the newest. */
export function useBots(): Live<Bot[]> {
  const { data, problem } = useLive<Page<Bot>>(`${API}/bots${ALL}`, ['bots']);
  return { data: data?.items.toSorted((a, b) => Number(b.companion) - Number(a.companion)), problem };
}

export const titleOf = ({ name, companion }: Bot): string => (companion ? `${name} (your companion)` : name);
