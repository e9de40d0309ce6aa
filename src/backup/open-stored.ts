import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'better-sqlite3';
import { openSqlite } from '../db/open-sqlite.ts';
import { DATABASE } from '../db/place.ts';
import { SetupError } from '../protocol/setup-error.ts';

/** Opens a home's database as it is: it is neither made nor brought up to date. */
export function openStored(home: string): Sqlite.Database {
  const path = join(home, DATABASE);
  if (existsSync(path)) return openSqlite(path, 5000);
  throw new SetupError(`There is no ${path}, since Beckon has not run with this home. Is BECKON_HOME right?`);
}
