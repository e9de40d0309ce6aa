import { extname } from 'node:path';
import type { Logger } from 'pino';
import { type Child, InferenceDied, spawnChild } from '../../models/inference/spawn-child.ts';
import type { Chunk } from './chunk-blocks.ts';
import type { Source } from './read-contents.ts';
import type { Outline } from './reader-methods.ts';
import { Unreadable } from './unreadable.ts';

export type Reading = Outline & { chunks: Chunk[] };
type Parts = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Reader {
  /** Fails with `Unreadable` when the file is at fault. */
  read(parts: Parts, source: Source, signal: AbortSignal): Promise<Reading>;
  close(): void;
}

const IDLE_MS = 5000;
const LARGE_BYTES = 2 * 2 ** 20;

/** Reads one file at a time in a child process, which is there only while there is work. */
export function openReader(log: Logger, { maxMegabytes = 1536, timeoutMs = 300_000 } = {}): Reader {
  const entry = new URL(`./reader-process${extname(import.meta.url)}`, import.meta.url);
  let child: Child | undefined;
  let idle: NodeJS.Timeout | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  function close(): void {
    clearTimeout(idle);
    child?.kill();
    child = undefined;
  }

  async function answers(from: Child, source: Source, signal: AbortSignal): Promise<Reading> {
    const deadline = AbortSignal.timeout(timeoutMs);
    try {
      const [outline, ...batches] = await Array.fromAsync(
        from.request('read', source, AbortSignal.any([signal, deadline])),
      );
      return { ...(outline as Outline), chunks: (batches as Chunk[][]).flat() };
    } catch (error) {
      signal.throwIfAborted();
      if (!deadline.aborted && !(error instanceof InferenceDied)) throw new Unreadable((error as Error).message);
      close();
      const need = deadline.aborted ? `${timeoutMs / 1000} seconds` : `${maxMegabytes} MB of memory`;
      throw new Unreadable(`Reading it takes over the limit of ${need}. Split it into smaller files.`);
    }
  }

  async function read(parts: Parts, source: Source, signal: AbortSignal): Promise<Reading> {
    signal.throwIfAborted();
    clearTimeout(idle);
    child ??= spawnChild('reader', entry, { maxBytes: maxMegabytes * 2 ** 20 }, log);
    const current = child;
    let bytes = 0;
    try {
      await current.loaded;
      for await (const part of parts) {
        bytes += part.length;
        await Array.fromAsync(current.request('receive', part, signal));
      }
      return await answers(current, source, signal);
    } catch (error) {
      if (!(error instanceof Unreadable)) close();
      throw error;
    } finally {
      // What a large file leaves in its memory must not count against the next.
      if (bytes > LARGE_BYTES) close();
      idle = setTimeout(close, IDLE_MS).unref();
    }
  }

  return {
    read(parts, source, signal) {
      const result = turn.then(() => read(parts, source, signal));
      turn = result.catch(() => {});
      return result;
    },
    close,
  };
}
