import { useEffect, useState } from 'react';
import { request } from './request.ts';

/** Fetches `path`, and again whenever `revision` changes. The last reply stays on show meanwhile. */
export function useResource<Reply>(path: string, revision = 0): { data?: Reply; problem?: string } {
  const [result, setResult] = useState<{ data?: Reply; problem?: string }>({});
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision is the signal to fetch again.
  useEffect(() => {
    let current = true;
    request<Reply>('GET', path).then(
      (data) => current && setResult({ data }),
      ({ message }: Error) => current && setResult(({ data }) => ({ data, problem: message })),
    );
    return () => {
      current = false;
    };
  }, [path, revision]);
  return result;
}
