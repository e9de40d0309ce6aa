import { extname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { Methods } from './messages.ts';
import { type Child, InferenceDied, spawnChild } from './spawn-child.ts';
import { timeLimitFor } from './time-limit.ts';

type Input<M extends Methods, K extends keyof M> = Parameters<M[K]>[0];
type Output<M extends Methods, K extends keyof M> =
  ReturnType<M[K]> extends AsyncIterable<infer Item> ? Item : Awaited<ReturnType<M[K]>>;

export interface Inference<M extends Methods> {
  call<K extends keyof M & string>(method: K, input: Input<M, K>, signal?: AbortSignal): Promise<Output<M, K>>;
  stream<K extends keyof M & string>(method: K, input: Input<M, K>, signal?: AbortSignal): AsyncIterable<Output<M, K>>;
  close(): Promise<void>;
}

export interface InferenceSetup<Options> {
  /** Shown in errors, logs and the process list. */
  name: string;
  /** The module that calls `serveInference`, without its extension, which differs once compiled. */
  entry: URL;
  options: Options;
  log: Logger;
  /** For calls whose input says nothing of how long they take. */
  limitMs?: number;
}

const MAX_RESTART_DELAY_MS = 10_000;
const FLAGS = [
  // V8 would let short-lived objects take tens of megabytes in each process.
  '--max-semi-space-size=2',
  // Tidying up in a lull must not leave the next call to compile its code again.
  '--expose-gc',
  '--no-flush-bytecode',
];

/**
 * Runs an engine in a child process, and resolves once it has loaded. A child that dies or hangs is started again, and a
 * call that it had not begun to answer is repeated once.
 */
export async function startInference<M extends Methods, Options = unknown>({
  name,
  entry,
  options,
  log,
  limitMs,
}: InferenceSetup<Options>): Promise<Inference<M>> {
  const file = new URL(entry.href + extname(import.meta.url));
  const supervision = { flags: FLAGS, limitFor: limitMs ? () => limitMs : timeLimitFor };
  const closing = new AbortController();
  let child = spawnChild(name, file, options, log, supervision);
  await child.loaded;
  let ready: Promise<Child> = Promise.resolve(child);

  async function supervise(): Promise<void> {
    let delayMs = 0;
    for (;;) {
      const bornAt = performance.now();
      await child.exited;
      if (closing.signal.aborted) return;
      log.warn({ process: name }, `The ${name} process stopped, and is being started again.`);
      if (performance.now() - bornAt > MAX_RESTART_DELAY_MS) delayMs = 0;
      const spawned = setTimeout(delayMs, undefined, { signal: closing.signal }).then(() => {
        child = spawnChild(name, file, options, log, supervision);
      });
      ready = spawned.then(() => child.loaded).then(() => child);
      ready.catch(() => {});
      await spawned.catch(() => {});
      delayMs = Math.min(MAX_RESTART_DELAY_MS, delayMs * 2 + 250);
    }
  }
  void supervise();

  async function* stream(method: string, input: unknown, signal?: AbortSignal): AsyncIterable<unknown> {
    let mayRepeat = true;
    for (;;) {
      const current = await ready;
      try {
        for await (const value of current.request(method, input, signal)) {
          mayRepeat = false;
          yield value;
        }
        return;
      } catch (error) {
        if (!(error instanceof InferenceDied) || !mayRepeat || closing.signal.aborted) throw error;
        mayRepeat = false;
        await current.exited;
      }
    }
  }

  async function call(method: string, input: unknown, signal?: AbortSignal): Promise<unknown> {
    for await (const value of stream(method, input, signal)) return value;
  }

  async function close(): Promise<void> {
    closing.abort();
    child.kill();
    await child.exited;
  }

  return { call, stream, close } as Inference<M>;
}
