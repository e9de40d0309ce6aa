import type Sqlite from 'better-sqlite3';
import { z } from 'zod';
import { parseJson } from '../agent/providers/parse-json.ts';
import type { Core } from '../core.ts';
import { factRow, INDEXING_QUEUE } from '../memory/facts/fact-row.ts';
import { category, factText, MAX_FACT_CHARACTERS } from '../protocol/facts.ts';
import type { ImportReport } from '../protocol/import.ts';
import { claimNew } from './claim-new.ts';
import { inBatches } from './in-batches.ts';
import { isoTime } from './iso-time.ts';

/** The value is a blob or text. The table may have no `created_at`. */
type SourceFact = { key: unknown; value: unknown; created_at?: unknown };

const stored = z.object({
  fact: factText,
  category: category.catch('general'),
  confidence: z.number().min(0).max(1).catch(1),
});

export async function importFacts(
  { commit, queue }: Pick<Core, 'commit' | 'queue'>,
  source: Sqlite.Database,
  report: ImportReport,
): Promise<void> {
  const query = source.prepare<[], SourceFact>("select * from store where prefix = 'facts' order by rowid");
  for (const batch of inBatches(query.iterate())) {
    const readable = batch.flatMap(({ key, value, created_at }) => {
      const { data } = stored.safeParse(parseJson(String(value)));
      if (data) return { key: String(key), row: { ...factRow(data), created_at: isoTime(created_at), unindexed: 1 } };
      report.skipped.push({
        what: `fact ${key}`,
        why: `It is unreadable, blank or over ${MAX_FACT_CHARACTERS} characters.`,
      });
      return [];
    });
    report.facts += await commit(async (trx) => {
      const fresh = await claimNew(
        trx,
        'fact',
        readable.map(({ key }) => key),
      );
      if (!fresh.size) return 0;
      await queue.enqueue(trx, INDEXING_QUEUE, 'all');
      const result = await trx
        .insertInto('facts')
        .values(readable.filter(({ key }) => fresh.has(key)).map(({ row }) => row))
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirst();
      return Number(result.numInsertedOrUpdatedRows);
    });
  }
}
