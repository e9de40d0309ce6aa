import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { JOBS } from './off-thread-worker.ts';

type Jobs = { [Name in keyof typeof JOBS]: Awaited<ReturnType<(typeof JOBS)[Name]>> };

const MAX_HEAP_MB = 512;

/** Parses other people's files in a thread that ends with the job or the signal, so that the voice never waits. */
export async function offThread<Name extends keyof Jobs>(
  job: Name,
  input: Parameters<Jobs[Name]>[0],
  signal: AbortSignal,
): Promise<ReturnType<Jobs[Name]>> {
  signal.throwIfAborted();
  const entry = new URL(`./off-thread-worker${extname(import.meta.url)}`, import.meta.url);
  const limits = { execArgv: ['--no-warnings'], resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB } };
  const worker = new Worker(entry, { ...limits, workerData: { job, input } }).on('error', () => {});
  const [result] = await once(worker, 'message', { signal })
    .catch((cause) => Promise.reject(new Error('What came back is too large or too tangled to read.', { cause })))
    .finally(() => void worker.terminate());
  return result;
}
