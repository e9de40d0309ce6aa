import type { Generated, Kysely } from 'kysely';
import { type Listed, listedTable, notNull, ofBot } from './listed-table.ts';

export interface KnowledgeTables {
  knowledge_documents: Listed & {
    bot_id: string;
    kind: 'text' | 'file' | 'page' | 'site';
    /** One that is `receiving` or `deleting` is never shown. */
    status: 'receiving' | 'indexing' | 'ready' | 'failed' | 'deleting';
    /** Which of its two sets of passages is searched. Indexing fills the other, so that reindexing leaves no gap. */
    live: Generated<number | null>;
    /** The JSON of everything else about it. */
    fields: string;
  };
  /** What was uploaded, kept for reindexing, in parts that are each quick to write. */
  knowledge_files: { document_id: string; part: number; bytes: Uint8Array };
}

export async function createKnowledge(db: Kysely<unknown>): Promise<void> {
  await listedTable(db, 'knowledge_documents')
    .addColumn('bot_id', 'text', ofBot)
    .addColumn('kind', 'text', notNull)
    .addColumn('status', 'text', notNull)
    .addColumn('live', 'integer')
    .addColumn('fields', 'text', notNull)
    .execute();
  await db.schema.createIndex('knowledge_by_bot').on('knowledge_documents').columns(['bot_id', 'seq']).execute();
  await db.schema
    .createTable('knowledge_files')
    .addColumn('document_id', 'text', (column) =>
      column.notNull().references('knowledge_documents.id').onDelete('cascade'),
    )
    .addColumn('part', 'integer', notNull)
    .addColumn('bytes', 'blob', notNull)
    .addPrimaryKeyConstraint('knowledge_files_key', ['document_id', 'part'])
    .execute();
}
