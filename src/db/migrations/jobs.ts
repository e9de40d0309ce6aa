import type { Generated, Kysely } from 'kysely';
import { notNull } from './listed-table.ts';

export interface JobTables {
  jobs: {
    queue: string;
    key: string;
    /** Milliseconds since 1970: when to run it. */
    due_at: number;
    lease: string | null;
    /** When to run it again, asked for while it was leased. */
    again_at: number | null;
    failures: Generated<number>;
  };
  /** The servers that share a PostgreSQL database. `since` is when the JSON in `profile` last changed. */
  nodes: { name: string; owner: number; profile: string; since: number; seen_at: number };
}

export async function createJobs({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('jobs')
    .addColumn('queue', 'text', notNull)
    .addColumn('key', 'text', notNull)
    .addColumn('due_at', 'bigint', notNull)
    .addColumn('lease', 'text')
    .addColumn('again_at', 'bigint')
    .addColumn('failures', 'integer', (column) => column.notNull().defaultTo(0))
    .addPrimaryKeyConstraint('jobs_key', ['queue', 'key'])
    .execute();
  await schema.createIndex('jobs_by_due').on('jobs').columns(['queue', 'due_at']).execute();
  await schema
    .createTable('nodes')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('owner', 'integer', notNull)
    .addColumn('profile', 'text', notNull)
    .addColumn('since', 'bigint', notNull)
    .addColumn('seen_at', 'bigint', notNull)
    .execute();
}
