import { formatVersion, refuseNewer } from '../db/format-version.ts';
import { postgresAt } from '../db/postgres/postgres-at.ts';
import { type Database, MIGRATIONS } from '../db/schema.ts';

export interface Opened {
  db: Database;
  address: string;
  /** 0 if Beckon has never used it. */
  version: number;
}

/** Lends a database as it is: its tables are neither made nor brought up to date. A newer format is refused. */
export async function withPostgres<Result>(url: string, work: (opened: Opened) => Promise<Result>): Promise<Result> {
  const postgres = postgresAt(url, { patient: true });
  const db = await (await import('../db/postgres/open-postgres.ts')).openPostgres(postgres);
  try {
    const version = await formatVersion(db);
    refuseNewer(`The database ${postgres.address}`, version, MIGRATIONS);
    return await work({ db, address: postgres.address, version });
  } finally {
    await db.destroy();
  }
}
