import type { Core } from '../core.ts';
import { importReport, importStatus } from '../protocol/import.ts';
import { findYumii } from './find-yumii.ts';

/** The import from Yumii's default folder, for the offer on the first run. */
export function importRoutes(core: Core): void {
  const { db, bus, listeners } = core;

  listeners.owner.get('/api/import/yumii', { schema: { response: { 200: importStatus } } }, async () => ({
    found: findYumii() !== undefined,
    imported: (await db.selectFrom('imported').select('kind').limit(1).executeTakeFirst()) !== undefined,
  }));

  listeners.owner.post('/api/import/yumii', { schema: { response: { 200: importReport } } }, async () => {
    const { importYumii, requireYumii } = await import('./import-yumii.ts');
    const report = await importYumii(core, requireYumii());
    for (const table of ['sessions', 'facts']) bus.publish(table);
    return report;
  });
}
