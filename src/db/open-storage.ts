import type { SetupError } from '../protocol/setup-error.ts';
import { applyMigrations, formatVersion, refuseNewer } from './format-version.ts';
import { type Commit, createGroupCommit } from './group-commit.ts';
import { openDatabase } from './open-database.ts';
import { type Postgres, postgresAt } from './postgres/postgres-at.ts';
import { type Database, MIGRATIONS, type Migration } from './schema.ts';

/** Where the data is: in PostgreSQL if there is a URL, and otherwise in the home. */
export interface Place {
  home: string;
  databaseUrl?: string | undefined;
}

export interface Storage {
  db: Database;
  commit: Commit;
  /** Undefined on SQLite. */
  postgres: Postgres | undefined;
  /** Says that a server runs on this database, and refuses a second owner node. See `joinNodes`. */
  join(role: 'owner' | 'public', onOusted: (error: SetupError) => void): Promise<void>;
  close(): Promise<void>;
}

async function openShared(postgres: Postgres, migrations: Migration[]): Promise<Database> {
  const { openPostgres } = await import('./postgres/open-postgres.ts');
  const db = await openPostgres(postgres);
  try {
    const version = await formatVersion(db);
    refuseNewer(`The database ${postgres.address}`, version, migrations);
    if (version < migrations.length) await db.transaction().execute((trx) => applyMigrations(trx, migrations));
    return db;
  } catch (error) {
    await db.destroy();
    throw error;
  }
}

/** Opens the database and brings its format up to date, after saving a copy of the older one in the home. */
export async function openStorage({ home, databaseUrl }: Place, migrations = MIGRATIONS): Promise<Storage> {
  const postgres = databaseUrl ? postgresAt(databaseUrl) : undefined;
  const db = await (postgres ? openShared(postgres, migrations) : openDatabase(home, migrations));
  let leave: (() => Promise<void>) | undefined;
  return {
    db,
    commit: createGroupCommit(db),
    postgres,
    async join(role, onOusted) {
      if (postgres) leave = await (await import('./postgres/join-nodes.ts')).joinNodes(postgres, role, onOusted);
    },
    async close() {
      await db.destroy();
      await leave?.();
    },
  };
}
