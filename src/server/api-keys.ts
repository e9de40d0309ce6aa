import { hash } from 'node:crypto';
import { newId, newSecret } from '../db/new-id.ts';
import { pageOf } from '../db/page-of.ts';
import type { Database } from '../db/schema.ts';
import type { ApiKey } from '../protocol/keys.ts';
import type { Page, PageQuery } from '../protocol/page.ts';

export interface ApiKeys {
  create(name: string, role: ApiKey['role']): Promise<ApiKey & { key: string }>;
  list(query: PageQuery): Promise<Page<ApiKey>>;
  /** False when there is no such key. */
  revoke(id: string): Promise<boolean>;
  identify(key: string): Promise<ApiKey | undefined>;
}

/** Keys are random and long, so one quick hash is enough to keep them out of the database. */
export function createApiKeys(db: Database): ApiKeys {
  const keys = db.selectFrom('api_keys').select(['id', 'name', 'role', 'created_at']);
  return {
    async create(name, role) {
      const key = newSecret('bk');
      const created = { id: newId('key'), name, role, created_at: new Date().toISOString() };
      await db
        .insertInto('api_keys')
        .values({ ...created, hash: hash('sha256', key) })
        .execute();
      return { ...created, key };
    },
    list: (query) => pageOf(keys.select('seq'), query, ({ seq: _, ...key }) => key),
    revoke: async (id) => (await db.deleteFrom('api_keys').where('id', '=', id).executeTakeFirst()).numDeletedRows > 0,
    identify: (key) => keys.where('hash', '=', hash('sha256', key)).executeTakeFirst(),
  };
}
