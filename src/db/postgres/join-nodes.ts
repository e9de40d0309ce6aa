import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { SetupError } from '../../protocol/setup-error.ts';
import { LOCKS } from './locks.ts';
import type { Postgres } from './postgres-at.ts';

const RETRY_MS = 1000;
/** Long enough for the server to notice that an owner node has just been killed. */
const WAIT_MS = 2000;

/**
 * Counts this process among the database's nodes until the returned function is called, also after a lost connection.
 * `onOusted` is called if another owner node has taken this one's place meanwhile.
 */
export async function joinNodes(
  { config, address }: Postgres,
  role: 'owner' | 'public',
  onOusted: (error: SetupError) => void,
): Promise<() => Promise<void>> {
  const application_name = `beckon ${role} ${randomUUID()}`;
  let client: pg.Client;
  let timer: NodeJS.Timeout | undefined;
  let left = false;

  async function join(): Promise<void> {
    client = new pg.Client({ ...config, application_name }).on('error', () => {});
    try {
      await client.connect();
      // The server may not have noticed yet that this node's earlier connection is dead.
      await client.query(
        'select pg_terminate_backend(pid) from pg_stat_activity where application_name = $1 and pid <> pg_backend_pid()',
        [application_name],
      );
      await client.query(`select pg_advisory_lock_shared(${LOCKS.nodes}); set lock_timeout = ${WAIT_MS}`);
      if (role === 'owner') await client.query(`select pg_advisory_lock(${LOCKS.owner})`);
      client.once('end', rejoin);
    } catch (error) {
      await client.end();
      if ((error as { code?: string }).code !== '55P03') throw error;
      throw new SetupError(
        `Another Beckon is the owner node of the database ${address}. Stop it, or start this one with --public-only.`,
      );
    }
  }

  function rejoin(): void {
    if (left) return;
    const failed = (error: unknown): void => (error instanceof SetupError ? onOusted(error) : rejoin());
    timer = setTimeout(() => join().catch(failed), RETRY_MS);
  }

  await join();
  return () => {
    left = true;
    clearTimeout(timer);
    return client.end();
  };
}
