import type { Client } from '../../client/create-client.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import { openHome } from './open-home.ts';

export type Keys = Client['keys'];

/** Goes through a running server, which also ends the streams of a revoked key, and otherwise to the database. */
export async function withKeys<Result>(work: (keys: Keys) => Promise<Result>): Promise<Result> {
  const home = openHome();
  if (home.server) return work(home.server.keys);
  const [{ openStorage }, { createApiKeys }, { newKey }] = await Promise.all([
    import('../../db/open-storage.ts'),
    import('../../server/api-keys.ts'),
    import('../../protocol/keys.ts'),
  ]);
  home.make();
  const { db, close } = await openStorage(home.environment);
  const stored = createApiKeys(db);
  return work({
    list: (query) => stored.list({ limit: 50, ...query }),
    async create(fields) {
      const { data, error } = newKey.safeParse(fields);
      if (!data) throw new SetupError(`name: ${error.issues[0]?.message}.`);
      return stored.create(data.name, data.role);
    },
    async delete(id) {
      if (await stored.revoke(id)) return { deleted: true, id };
      throw new SetupError('There is no key with this id.');
    },
  }).finally(close);
}
