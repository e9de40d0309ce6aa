import { setImmediate } from 'node:timers/promises';
import type { Database } from '../db/schema.ts';
import { createSketches, type Sketches } from './sketches.ts';

export interface VectorIndex {
  /** The ids of entries that are likely to be the closest in meaning. */
  nearest(collection: { id: number; entries: number }, query: Int8Array, count: number): Promise<number[]>;
}

interface Loaded {
  sketches: Sketches;
  lastId: number;
}

const PAGE = 400;
const MOST_COLLECTIONS = 200;

export const toVector = (bytes: Uint8Array): Int8Array => new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length);

/** Holds 56 bytes for each stored vector, and catches up with the table at each query. */
export function createVectorIndex(db: Database): VectorIndex {
  const loaded = new Map<number, Promise<Loaded | undefined>>();

  async function catchUp(collection: number, entries: number, before?: Loaded): Promise<Loaded | undefined> {
    let known = before && before.sketches.size <= entries + PAGE ? before : undefined;
    for (;;) {
      const rows = await db
        .selectFrom('search_vectors')
        .select(['id', 'entry', 'vector'])
        .where('collection', '=', collection)
        .where('id', '>', known?.lastId ?? 0)
        .orderBy('id')
        .limit(PAGE)
        .execute();
      if (rows.length === 0) return known;
      // Until there is a page of them, their mean is still moving.
      if (known && known.sketches.size < PAGE) {
        known = undefined;
        continue;
      }
      known ??= { sketches: createSketches(rows.map(({ vector }) => toVector(vector))), lastId: 0 };
      for (const { id, entry, vector } of rows) {
        known.sketches.add(entry, toVector(vector));
        known.lastId = id;
      }
      if (rows.length < PAGE) return known;
      await setImmediate();
    }
  }

  return {
    async nearest({ id, entries }, query, count) {
      const before = loaded.get(id)?.catch(() => undefined) ?? Promise.resolve(undefined);
      const loading = before.then((known) => catchUp(id, entries, known));
      loaded.delete(id);
      loaded.set(id, loading);
      if (loaded.size > MOST_COLLECTIONS) loaded.delete(loaded.keys().next().value as number);
      const sketches = (await loading)?.sketches;
      for (;;) {
        const ids = sketches?.nearest(query, count) ?? [];
        if (ids.length === 0) return ids;
        const rows = await db.selectFrom('search_vectors').select('entry').where('entry', 'in', ids).execute();
        const gone = new Set(ids);
        for (const { entry } of rows) gone.delete(entry);
        if (gone.size === 0) return ids;
        sketches?.forget(gone);
        await setImmediate();
      }
    },
  };
}
