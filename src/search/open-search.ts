import type { Logger } from 'pino';
import type { Database } from '../db/schema.ts';
import type { Bus } from '../queue/bus.ts';
import type { Queue } from '../queue/queue.ts';
import { type Collection, openCollection } from './collection.ts';
import { embedBacklog } from './embed-backlog.ts';
import { eraseEntries } from './erase-entries.ts';
import { createMeaning } from './meaning.ts';
import { createRankTexts, type RankTexts } from './rank-texts.ts';
import { sweepOrphans } from './sweep-orphans.ts';
import { createVectorIndex } from './vector-index.ts';

export type { Collection, Entry, FindOptions, Hit } from './collection.ts';
export type { Match } from './judge.ts';

/** Ranks by words in any script and, once the embedding model is there, by meaning too. */
export interface Search {
  /** Costs nothing, and needs no setting up. With `botId` it is that bot's own, and is deleted with the bot. */
  collection(name: string, botId?: string): Collection;
  /** Ranks up to a few thousand texts that are not stored, best first. What it learns of each is kept for the next call. */
  rank: RankTexts;
  /** How many stored entries can so far be found only by their words: the rows of `search_backlog`. */
  unembedded(): Promise<number>;
}

export interface SearchParts {
  db: Database;
  bus: Bus;
  queue: Queue;
  log: Logger;
  modelsDir: string;
  onStop(cleanup: () => unknown): void;
}

/** Start-up goes first. */
const LOAD_AFTER_MS = 3000;

export function openSearch({ db, bus, queue, log, modelsDir, onStop }: SearchParts): Search {
  const meaning = createMeaning(modelsDir, log);
  const backlog = embedBacklog({ db, queue, bus }, meaning);
  const erase = eraseEntries(db, queue);
  const parts = { db, meaning, backlog, erase, vectors: createVectorIndex(db) };
  const sweep = sweepOrphans(db, queue, erase);
  const warn = (error: Error): void => log.warn({ err: error }, `Search could not start a job: ${error.message}`);
  onStop(bus.subscribe('bots', () => void sweep().catch(warn)));
  const resuming = setTimeout(() => Promise.all([backlog.resume(), sweep()]).catch(warn), LOAD_AFTER_MS).unref();
  onStop(() => {
    clearTimeout(resuming);
    return meaning.close();
  });
  return {
    collection: (name, botId) => openCollection(parts, botId ? `${name}/${botId}` : name, botId),
    rank: createRankTexts(meaning),
    unembedded: backlog.size,
  };
}
