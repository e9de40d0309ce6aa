import type { Selectable } from 'kysely';
import type { Database, Tables } from '../db/schema.ts';
import type { KnowledgeDocument } from '../protocol/knowledge.ts';
import type { Format } from './reading/formats.ts';

type Row = Selectable<Tables['knowledge_documents']>;

export interface Fields extends Omit<KnowledgeDocument, 'id' | 'kind' | 'status' | 'created_at'> {
  /** Whether `title` is the owner's, rather than one to replace with the document's own. */
  titled: boolean;
  format?: Format;
  charset?: string;
  max_pages?: number;
}

export type Stored = Omit<Row, 'fields'> & Fields;
export type Change = Partial<Fields & Pick<Row, 'status' | 'live'>>;

export const SHOWN = ['indexing', 'ready', 'failed'] as const;

export const fromRow = ({ fields, ...row }: Row): Stored => ({ ...JSON.parse(fields), ...row });

/** What the search calls one of a document's two sets of passages. */
export const sourceOf = (id: string, set: number): string => `${id}/${set}`;

const rowOf = (db: Database, id: string): Promise<Row | undefined> =>
  db.selectFrom('knowledge_documents').selectAll().where('id', '=', id).executeTakeFirst();

export async function findDocument(db: Database, id: string): Promise<Stored | undefined> {
  const row = await rowOf(db, id);
  return row && fromRow(row);
}

/** Changes a document only while its status is one of `from`, and says whether it did. */
export async function changeDocument(
  trx: Database,
  id: string,
  from: readonly Row['status'][],
  { status, live, ...change }: Change,
): Promise<boolean> {
  const row = await rowOf(trx, id);
  if (!row || !from.includes(row.status)) return false;
  const fields = JSON.stringify({ ...JSON.parse(row.fields), ...change });
  await trx.updateTable('knowledge_documents').set({ status, live, fields }).where('id', '=', id).execute();
  return true;
}
