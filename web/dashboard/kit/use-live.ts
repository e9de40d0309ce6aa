import { use, useEffect, useState } from 'react';
import type { Topic } from '../../../src/protocol/dashboard.ts';
import { request } from '../../shared/request.ts';
import { ChangesContext } from './changes.ts';

export interface Live<Data> {
  data?: Data;
  problem?: string;
}

/**
 * GETs `path`, and again after a change to one of `topics`, after any `useAction`, and every `everyMs` if given.
 * One request is under way at a time. The last reply stays on show meanwhile, also while a new query string loads.
 * An undefined `path` waits.
 */
export function useLive<Data>(path: string | undefined, topics: readonly Topic[] = [], everyMs?: number): Live<Data> {
  const changes = use(ChangesContext);
  const resource = path?.split('?')[0];
  const [result, setResult] = useState<Live<Data> & { resource?: string }>({});
  const watched = topics.join();

  useEffect(() => {
    if (!path) return;
    let wanted = true;
    let busy = false;
    let stale = false;
    async function load(): Promise<void> {
      stale = busy;
      if (busy) return;
      busy = true;
      const next = await request<Data>('GET', path as string).then(
        (data) => ({ data }),
        ({ message }: Error) => ({ problem: message }),
      );
      busy = false;
      if (!wanted) return;
      setResult((last) => ({ data: last.resource === resource ? last.data : undefined, ...next, resource }));
      if (stale) void load();
    }
    void load();
    const unsubscribe = changes.subscribe(watched.split(',') as Topic[], load);
    const timer = everyMs && setInterval(() => document.hidden || load(), everyMs);
    return () => {
      wanted = false;
      unsubscribe();
      clearInterval(timer);
    };
  }, [changes, path, resource, watched, everyMs]);

  return result.resource === resource ? result : {};
}
