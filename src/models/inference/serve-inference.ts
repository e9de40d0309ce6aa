import { flushCompileCache } from 'node:module';
import { setImmediate } from 'node:timers/promises';
import type { Methods, ToChild, ToParent } from './messages.ts';

/** Longer than the pauses within a turn. */
const LULL_MS = 2000;

const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/**
 * The child's half of `startInference`: loads an engine, then answers calls until the parent goes away.
 * Calls overlap. A cancellation arrives only while the event loop turns, so long work must yield to it.
 */
export function serveInference<Options>(load: (options: Options) => Promise<Methods>): void {
  const running = new Map<number, AbortController>();
  let methods: Methods = {};
  const send = (message: ToParent): void => void process.send?.(message, undefined, undefined, () => {});

  // Loading and calls leave megabytes of tensors behind, which V8 would keep. They go when nobody is waiting.
  const tidying = setTimeout(() => running.size || globalThis.gc?.({ type: 'major', flavor: 'last-resort' }), LULL_MS);

  async function answer({ id, method, input }: Extract<ToChild, { type: 'call' }>): Promise<void> {
    const controller = new AbortController();
    running.set(id, controller);
    try {
      // Lets a cancellation that is already in the pipe overtake the work.
      await setImmediate();
      controller.signal.throwIfAborted();
      const result = methods[method]?.(input as never, controller.signal);
      if (!result) throw new Error(`There is no method "${method}".`);
      if (result instanceof Promise) return send({ type: 'value', id, value: await result, last: true });
      for await (const value of result) {
        send({ type: 'value', id, value, last: false });
        await setImmediate();
        if (controller.signal.aborted) break;
      }
      send({ type: 'end', id });
    } catch (error) {
      send({ type: 'failed', id, message: reasonOf(error) });
    } finally {
      running.delete(id);
      tidying.refresh();
    }
  }

  process.on('message', async (message: ToChild) => {
    if (message.type === 'call') return answer(message);
    if (message.type === 'cancel') return running.get(message.id)?.abort();
    try {
      methods = await load(message.options as Options);
      send({ type: 'loaded' });
      tidying.refresh();
      // The cache is otherwise written on exit, and this process is only ever killed.
      flushCompileCache();
    } catch (error) {
      send({ type: 'load_failed', message: reasonOf(error) });
    }
  });
  // Native runtimes may hang or abort in their exit handlers, and nothing here needs saving.
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  // Ctrl-C reaches the whole process group; the parent decides when its children stop.
  process.on('SIGINT', () => {});
}
