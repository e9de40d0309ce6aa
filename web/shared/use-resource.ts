import { useEffect, useState } from 'react';
import { request } from './request.ts';

const get = <Reply>(path: string): Promise<Reply> => request<Reply>('GET', path);

/** Fetches `path`, and again whenever `revision` or `read` changes. The last reply stays on show meanwhile. */
export function useResource<Reply>(
  path: string,
  revision = 0,
  read: (path: string) => Promise<Reply> = get,
): { data?: Reply; problem?: string } {
  const [result, setResult] = useState<{ data?: Reply; problem?: string }>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the signal to fetch again.
  useEffect(() => {
    let current = true;
    read(path).then(
      (data) => current && setResult({ data }),
      ({ message }: Error) => current && setResult(({ data }) => ({ data, problem: message })),
    );
    return () => {
      current = false;
    };
  }, [path, revision, read]);
  return result;
}
