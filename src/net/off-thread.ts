import { once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';

const EXTENSION = extname(import.meta.url);
const MAX_HEAP_MB = 512;

/**
 * Makes a module's function run in a thread of its own with capped memory, so that the voice never waits while other
 * people's files are parsed. `module` has no extension. The signal must end the call in time: nothing else does.
 */
export function offThread<Work extends (input: never) => unknown>(
  module: URL,
  name: string,
): (input: Parameters<Work>[0], signal: AbortSignal) => Promise<ReturnType<Work>> {
  return async (input, signal) => {
    signal.throwIfAborted();
    const worker = new Worker(new URL(`./off-thread-worker${EXTENSION}`, import.meta.url), {
      workerData: { module: module.href + EXTENSION, name, input },
      execArgv: ['--no-warnings'],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    }).on('error', () => {});
    try {
      const [result] = await once(worker, 'message', { signal });
      return result;
    } catch (cause) {
      signal.throwIfAborted();
      throw new Error('What came back is too large or too tangled to read.', { cause });
    } finally {
      void worker.terminate();
    }
  };
}
