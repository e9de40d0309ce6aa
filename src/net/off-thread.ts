import { EventEmitter, once } from 'node:events';
import { extname } from 'node:path';
import { Worker } from 'node:worker_threads';

const EXTENSION = extname(import.meta.url);
const MAX_HEAP_MB = 512;
const MOST_AT_ONCE = 4;

/**
 * Makes a module's function run in a thread of its own with capped memory, so that the voice never waits while other
 * people's files are parsed. Further calls wait for a thread. `module` has no extension. The signal must end the
 * call in time: nothing else does.
 */
export function offThread<Work extends (input: never) => unknown>(
  module: URL,
  name: string,
): (input: Parameters<Work>[0], signal: AbortSignal) => Promise<ReturnType<Work>> {
  const threads = new EventEmitter().setMaxListeners(0);
  let running = 0;

  return async (input, signal) => {
    while (running >= MOST_AT_ONCE && !signal.aborted) await once(threads, 'free', { signal }).catch(() => {});
    signal.throwIfAborted();
    const worker = new Worker(new URL(`./off-thread-worker${EXTENSION}`, import.meta.url), {
      workerData: { module: module.href + EXTENSION, name, input },
      execArgv: ['--no-warnings'],
      resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
    }).on('error', () => {});
    running++;
    worker.once('exit', () => threads.emit('free', --running));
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
