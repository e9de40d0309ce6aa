import pg from 'pg';
import { SetupError } from '../../protocol/setup-error.ts';
import { LOCKS } from './locks.ts';
import type { Postgres } from './postgres-at.ts';

const RETRY_MS = 1000;
/** Long enough for the server to notice that an owner node has just been killed. */
const WAIT_MS = 2000;
/** After being cut off, the lock may be held by this node's own old connection, until the server gives up on it. */
const REGAIN_TRIES = 10;

/**
 * Counts this process among the database's nodes until the returned function is called, also after a lost connection.
 * `onOusted` is called if another owner node has taken this one's place meanwhile.
 */
export async function joinNodes(
  { config, address }: Postgres,
  role: 'owner' | 'public',
  onOusted: (error: SetupError) => void,
): Promise<() => Promise<void>> {
  let client: pg.Client;
  let timer: NodeJS.Timeout | undefined;
  let left = false;

  async function join(): Promise<void> {
    client = new pg.Client(config).on('error', () => {});
    try {
      await client.connect();
      await client.query(`select pg_advisory_lock_shared(${LOCKS.nodes}); set lock_timeout = ${WAIT_MS}`);
      if (role === 'owner') await client.query(`select pg_advisory_lock(${LOCKS.owner})`);
      client.once('end', () => rejoin(REGAIN_TRIES));
    } catch (error) {
      await client.end();
      if ((error as { code?: string }).code !== '55P03') throw error;
      throw new SetupError(
        `Another Beckon is the owner node of the database ${address}. Stop it, or start this one with --public-only.`,
      );
    }
  }

  function rejoin(tries: number): void {
    if (left) return;
    const failed = (error: unknown): void => {
      if (!(error instanceof SetupError)) rejoin(tries);
      else if (tries > 1) rejoin(tries - 1);
      else onOusted(error);
    };
    timer = setTimeout(() => join().catch(failed), RETRY_MS);
  }

  await join();
  return () => {
    left = true;
    clearTimeout(timer);
    return client.end();
  };
}
