import type { Logger } from 'pino';
import type { Embedder } from '../models/embedding/open-embedder.ts';
import { createSlot, type Slot } from '../models/slot.ts';

/** The embedding model, which is fetched and loaded when it is first needed. */
export interface Meaning {
  isLoaded(): boolean;
  /** Waits for the model. Once that has failed to load, this fails at once for an hour. */
  embed(texts: string[], signal?: AbortSignal): Promise<Int8Array[]>;
  /** The same in a second process of the lowest priority, which lives until `endBulk`. */
  embedInBulk(texts: string[], signal: AbortSignal): Promise<Int8Array[]>;
  endBulk(): Promise<void>;
  /** Nothing if the model is not loaded, fails or is late. */
  ofQuery(query: string, waitMs?: number): Promise<Int8Array | undefined>;
  close(): Promise<void>;
}

export const RETRY_MS = 60 * 60_000;
const MOST_QUERY_CHARACTERS = 600;

export function createMeaning(dir: string, log: Logger): Meaning {
  const slots: { prompt?: Slot<Embedder>; bulk?: Slot<Embedder> } = {};
  let failure: { error: unknown; until: number } | undefined;
  let closed = false;
  /** Facts and tools are both ranked by the same words. */
  let latest: { query: string; vector: Promise<Int8Array | undefined> } | undefined;

  async function embed(kind: keyof typeof slots, texts: string[], signal?: AbortSignal): Promise<Int8Array[]> {
    if (closed) throw new Error('Beckon is stopping.');
    if (failure && Date.now() < failure.until) throw failure.error;
    slots[kind] ??= createSlot({
      label: 'the search model, so search goes by words alone for now',
      dir,
      log,
      choose: () => kind,
      async open(_, store) {
        const { openEmbedder } = await import('../models/embedding/open-embedder.ts');
        return openEmbedder(store, log, kind === 'bulk').catch((error) => {
          failure = { error, until: Date.now() + RETRY_MS };
          throw error;
        });
      },
    });
    return slots[kind].use((embedder) => embedder.embed(texts, signal), signal);
  }

  async function endBulk(): Promise<void> {
    const { bulk } = slots;
    slots.bulk = undefined;
    await bulk?.close();
  }

  return {
    isLoaded: () => slots.prompt?.peek() !== undefined,
    embed: (texts, signal) => embed('prompt', texts, signal),
    embedInBulk: (texts, signal) => embed('bulk', texts, signal),
    endBulk,
    async ofQuery(query, waitMs = 250) {
      const embedder = slots.prompt?.peek();
      if (!embedder || !/[\p{L}\p{N}]/u.test(query)) return undefined;
      if (latest?.query !== query) {
        const vectors = embedder.embed([query.slice(0, MOST_QUERY_CHARACTERS)]).catch(() => []);
        latest = { query, vector: vectors.then(([vector]) => vector) };
      }
      const late = Promise.withResolvers<undefined>();
      // Timers run before pipes are read, and an answer may be waiting in one.
      const timer = setTimeout(() => setImmediate(late.resolve, undefined), waitMs);
      return Promise.race([latest.vector, late.promise]).finally(() => clearTimeout(timer));
    },
    async close() {
      closed = true;
      await Promise.all([slots.prompt?.close(), endBulk()]);
    },
  };
}
