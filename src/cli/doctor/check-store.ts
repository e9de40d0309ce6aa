import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { checkDatabase } from '../../backup/check-database.ts';
import { type Opened, withPostgres } from '../../backup/with-postgres.ts';
import { checkPlace, DATABASE, notMigrated, type Place } from '../../db/place.ts';
import { sizeText } from '../terminal/output.ts';
import type { Finding } from './finding.ts';

function checkSqlite(home: string): Finding {
  const path = join(home, DATABASE);
  if (!existsSync(path)) return { status: 'ok', detail: 'It will be made at the first start.' };
  const found = checkDatabase(home);
  if (!found) return { status: 'ok', detail: `It is sound, and takes ${sizeText(statSync(path).size)}.` };
  const advice = found.newer ? 'Update Beckon.' : 'Stop Beckon and run "beckon restore FILE", or move the file away.';
  return { status: 'fail', detail: `${path} ${found.fault}.`, advice };
}

async function checkPostgres(home: string, { db, address, version }: Opened): Promise<Finding> {
  if (version === 0 && existsSync(join(home, DATABASE))) throw notMigrated(home);
  const { rows } = await sql<{ bytes: number; fsync: string }>`
    select pg_database_size(current_database()) as bytes, current_setting('fsync') as fsync`.execute(db);
  const state = version ? `takes ${sizeText(rows[0]?.bytes ?? 0)}` : 'will be set up at the first start';
  const detail = `PostgreSQL at ${address} answers, and ${state}.`;
  if (rows[0]?.fsync === 'on') return { status: 'ok', detail };
  return { status: 'warn', detail, advice: 'Turn its fsync on, or a power cut can lose what Beckon has acknowledged.' };
}

export async function checkStore({ home, databaseUrl }: Place): Promise<Finding> {
  checkPlace({ home, databaseUrl });
  return databaseUrl ? withPostgres(databaseUrl, (opened) => checkPostgres(home, opened)) : checkSqlite(home);
}
