import type { SetupError } from '../protocol/setup-error.ts';
import { type Commit, createGroupCommit } from './group-commit.ts';
import { openDatabase } from './open-database.ts';
import { checkPlace, type Place } from './place.ts';
import { type Postgres, postgresAt } from './postgres/postgres-at.ts';
import { type Database, MIGRATIONS } from './schema.ts';

export interface Storage {
  db: Database;
  commit: Commit;
  /** Undefined on SQLite. */
  postgres: Postgres | undefined;
  /** Says that a server runs on this database, and refuses a second owner node. See `joinNodes`. */
  join(role: 'owner' | 'public', onOusted: (error: SetupError) => void): Promise<void>;
  close(): Promise<void>;
}

/** Opens the database and brings its format up to date, after saving a copy of the older one in the home. */
export async function openStorage({ home, databaseUrl }: Place, migrations = MIGRATIONS): Promise<Storage> {
  checkPlace({ home, databaseUrl });
  const postgres = databaseUrl ? postgresAt(databaseUrl) : undefined;
  const db = databaseUrl
    ? await (await import('./postgres/open-shared.ts')).openShared(home, databaseUrl, migrations)
    : await openDatabase(home, migrations);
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
