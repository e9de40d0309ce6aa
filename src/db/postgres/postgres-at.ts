import type { PoolConfig } from 'pg';

export interface Postgres {
  /** For any client or pool of `pg`. It holds the password, so never log it. */
  config: PoolConfig;
  /** Host, port and database, for messages. */
  address: string;
}

const SESSION = {
  search_path: 'beckon',
  // A node that freezes while it writes is cut off, and the others go on.
  idle_in_transaction_session_timeout: '8s',
  statement_timeout: '15s',
  // A machine that vanishes loses its locks within 20 s.
  tcp_keepalives_idle: 8,
  tcp_keepalives_interval: 4,
  tcp_keepalives_count: 3,
  tcp_user_timeout: 20_000,
  // Every query here is a short walk along an index, also in a table that has grown since it was last analysed.
  jit: 'off',
  random_page_cost: 1.1,
  // A hosted server may end idle sessions, and with them a node's locks.
  idle_session_timeout: 0,
  // What is acknowledged is on disk, whatever the server's default.
  synchronous_commit: 'on',
};

const PATIENT = { idle_in_transaction_session_timeout: '1h', statement_timeout: 0 };

/** A `patient` connection is for work that grows with the database, such as copying it. */
export function postgresAt(url: string, { patient = false } = {}): Postgres {
  const parsed = new URL(url);
  const { host, pathname, searchParams } = parsed;
  const options = Object.entries({ ...SESSION, ...(patient && PATIENT) }).map(([name, value]) => `-c ${name}=${value}`);
  searchParams.set('options', [...options, ...searchParams.getAll('options')].join(' '));
  return {
    address: `${searchParams.get('host') ?? host}${pathname}`,
    config: {
      connectionString: parsed.href,
      application_name: 'beckon',
      connectionTimeoutMillis: 12_000,
      query_timeout: patient ? 0 : 18_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 8000,
    },
  };
}
