import { createHash } from 'node:crypto';
import { type Kysely, sql } from 'kysely';
import { SetupError } from '../../protocol/setup-error.ts';
import { applyMigrations, formatVersion } from '../format-version.ts';
import { isPostgres } from '../is-postgres.ts';
import { pendingJobs } from '../postgres/pending-jobs.ts';
import type { Database, Migration } from '../schema.ts';
import { copyCounter } from './copy-counter.ts';
import { listTables } from './list-tables.ts';
import { type Row, rowsOf } from './rows-of.ts';

/** Says which step is under way, and how much of it is done if that is known. */
export type OnProgress = (stage: string, done?: number) => void;

const BATCH = { rows: 500, bytes: 2 << 20 };
/** Triggers count these up again as the entries arrive. */
const RECOUNTED: Record<string, Row> = { search_collections: { entries: 0, terms: 0 } };

interface Tally {
  rows: number;
  /** Of the rows' hashes, so that their order does not matter. */
  sum: bigint;
  columns: string[];
}

/** Adds a row to a tally, and gives its size. */
function count(tally: Tally, row: Row): number {
  const hash = createHash('sha256');
  let bytes = 0;
  for (const column of tally.columns) {
    const value = row[column];
    const content = value instanceof Uint8Array ? value : String(value);
    hash.update(`${typeof value} ${content.length} `).update(content);
    bytes += content.length;
  }
  tally.rows++;
  tally.sum += hash.digest().readBigUInt64LE();
  return bytes;
}

async function copyTable(from: Database, to: Database, name: string, onRows: (rows: number) => void): Promise<Tally> {
  const target = to as unknown as Kysely<Record<string, Row>>;
  const tally: Tally = { rows: 0, sum: 0n, columns: [] };
  let [batch, bytes] = [[] as Row[], 0];
  async function flush(): Promise<void> {
    if (batch.length) await target.insertInto(name).values(batch).execute();
    onRows(batch.length);
    [batch, bytes] = [[], 0];
  }

  // A migration, or a trigger on an earlier table, may have put rows here.
  await target.deleteFrom(name).execute();
  for await (const row of name === 'jobs' && isPostgres(from) ? await pendingJobs(from) : rowsOf(from, name)) {
    if (tally.rows === 0) tally.columns = Object.keys(row);
    bytes += count(tally, row as Row);
    batch.push({ ...row, ...RECOUNTED[name] });
    if (batch.length === BATCH.rows || bytes > BATCH.bytes) await flush();
  }
  await flush();
  return tally;
}

/**
 * Copies everything, in the source's format, from SQLite into an empty PostgreSQL or the other way, and reads it all
 * back. Both must be transactions. The full-text index is made anew on the way. Gives each table's number of rows.
 */
export async function copyData(
  from: Database,
  to: Database,
  migrations: Migration[],
  progress: OnProgress,
): Promise<Record<string, number>> {
  await applyMigrations(to, migrations.slice(0, await formatVersion(from)));
  const tables = await listTables(isPostgres(from) ? to : from);
  let [total, done] = [1, 0];
  for (const { name } of tables) {
    total +=
      (await sql<{ count: number }>`select count(*) as count from ${sql.table(name)}`.execute(from)).rows[0]?.count ??
      0;
  }

  const copied = new Map<string, Tally>();
  const onRows = (rows: number): void => {
    done += rows;
    progress('Copying the database', Math.min(1, done / total));
  };
  for (const { name, counter } of tables) {
    copied.set(name, await copyTable(from, to, name, onRows));
    if (counter) await copyCounter(from, to, name, counter);
  }

  progress('Comparing the copy');
  for (const [name, { rows, sum, columns }] of copied) {
    const found: Tally = { rows: 0, sum: 0n, columns };
    for await (const row of rowsOf(to, name)) count(found, row);
    if (found.rows !== rows || found.sum !== sum) {
      throw new SetupError(`The copy of the table ${name} differs from the original. Nothing has been changed.`);
    }
  }
  return Object.fromEntries([...copied].map(([name, { rows }]) => [name, rows]));
}
