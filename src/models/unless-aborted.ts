import { addAbortListener } from 'node:events';

/** Stops waiting for work that goes on for others. */
export function unlessAborted<Result>(work: Promise<Result>, signal?: AbortSignal): Promise<Result> {
  const aborted = Promise.withResolvers<never>();
  const listener = signal && addAbortListener(signal, () => aborted.reject(signal.reason));
  return Promise.race([work, aborted.promise]).finally(() => listener?.[Symbol.dispose]());
}
