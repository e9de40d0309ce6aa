import type { Generated, Kysely } from 'kysely';
import type { Category } from '../../protocol/facts.ts';
import { type Listed, listedTable, notNull } from './listed-table.ts';

export interface FactTables {
  facts: Listed & {
    fact: string;
    category: Category;
    confidence: number;
    /** The same for two wordings of one fact. */
    gist: string;
    /** What it is about, such as `home`, when that is plain from its wording. */
    topic: string | null;
    /** 1 from an import until it has been added to the search index. */
    unindexed: Generated<number>;
  };
  /** One row: the last message that has been considered for `unlearned_messages`. */
  learning_cursor: { id: number; message_id: number };
  /** The owner's messages that are still to be read for facts. */
  unlearned_messages: {
    message_id: number;
    /** A JSON list of the positions of its clauses that must be passed over. */
    settled: Generated<string>;
  };
  /** What an import has dealt with, and so never brings again. It holds ids and the names of settings, never text. */
  imported: {
    kind: 'setting' | 'chat' | 'fact';
    source_id: string;
    /** For a chat, the source's id of its last message. */
    position: Generated<number>;
  };
}

export async function createFacts(db: Kysely<unknown>): Promise<void> {
  const { schema } = db;
  await listedTable(db, 'facts')
    .addColumn('fact', 'text', notNull)
    .addColumn('category', 'text', notNull)
    .addColumn('confidence', 'double precision', notNull)
    .addColumn('gist', 'text', (column) => column.notNull().unique())
    .addColumn('topic', 'text')
    .addColumn('unindexed', 'integer', (column) => column.notNull().defaultTo(0))
    .execute();
  await schema.createIndex('facts_unindexed').on('facts').column('unindexed').execute();
  await schema.createIndex('facts_by_topic').on('facts').column('topic').execute();
  await schema.createIndex('facts_by_category').on('facts').columns(['category', 'seq']).execute();
  await schema
    .createTable('learning_cursor')
    .addColumn('id', 'integer', (column) => column.primaryKey())
    .addColumn('message_id', 'integer', notNull)
    .execute();
  await schema
    .createTable('unlearned_messages')
    .addColumn('message_id', 'integer', (column) => column.primaryKey().references('messages.id').onDelete('cascade'))
    .addColumn('settled', 'text', (column) => column.notNull().defaultTo('[]'))
    .execute();
  await schema
    .createTable('imported')
    .addColumn('kind', 'text', notNull)
    .addColumn('source_id', 'text', notNull)
    .addColumn('position', 'bigint', (column) => column.notNull().defaultTo(0))
    .addPrimaryKeyConstraint('imported_key', ['kind', 'source_id'])
    .execute();
}
