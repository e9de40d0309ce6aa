import type { Generated, Kysely } from 'kysely';

export interface JobTables {
  jobs: {
    queue: string;
    key: string;
    /** Milliseconds since 1970: when to run it or, while it is leased, when the lease runs out. */
    due_at: number;
    lease: string | null;
    /** When to run it again, asked for while it was leased. */
    again_at: number | null;
    failures: Generated<number>;
  };
}

export async function createJobs({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable('jobs')
    .addColumn('queue', 'text', (column) => column.notNull())
    .addColumn('key', 'text', (column) => column.notNull())
    .addColumn('due_at', 'bigint', (column) => column.notNull())
    .addColumn('lease', 'text')
    .addColumn('again_at', 'bigint')
    .addColumn('failures', 'integer', (column) => column.notNull().defaultTo(0))
    .addPrimaryKeyConstraint('jobs_key', ['queue', 'key'])
    .execute();
  await schema.createIndex('jobs_by_due').on('jobs').columns(['queue', 'due_at']).execute();
}
