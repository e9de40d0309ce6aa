import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createNode, type Node } from './node.ts';
import { mountSmallDisk } from './small-disk.ts';

export type DatabaseKind = 'sqlite' | 'postgres';

interface Postgres {
  createDatabase(): string;
  start(): Promise<unknown>;
  stop(mode: 'fast' | 'immediate'): Promise<unknown>;
  close(): Promise<void>;
}

export interface Cluster {
  /** The first is the owner's. */
  nodes: [Node, ...Node[]];
  postgres: Postgres | undefined;
  /** Leaves the database no room. Returns the function that gives it back. */
  fillDisk(): () => void;
}

export interface Layout {
  database: DatabaseKind;
  nodes: number;
  /** Puts the database on a file system of its own, where that is allowed. */
  smallDisk: boolean;
  env: Record<string, string>;
}

/** This machine cannot stage the fault. */
export class Unstageable extends Error {}

// The tests' server, which has no types.
const { postgresBin, startPostgres } = (await import(
  new URL('../../test/support/postgres.ts', import.meta.url).href
)) as { postgresBin?: string; startPostgres(options: { fsync: boolean; parent?: string }): Promise<Postgres> };

const limitFiles = (pid: number, bytes: 0 | 'unlimited'): boolean =>
  spawnSync('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`]).status === 0;

/** Starts the database and the nodes in a scratch folder. `defer` takes what must be undone, to run last first. */
export async function startCluster(
  { database, nodes: count, smallDisk, env }: Layout,
  defer: (cleanup: () => unknown) => void,
  onDeath: (what: string) => void,
): Promise<Cluster> {
  if (database === 'postgres' && !postgresBin) throw new Unstageable('PostgreSQL is not installed');
  const scratch = mkdtempSync(join(tmpdir(), 'beckon-faults-'));
  defer(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  // PostgreSQL may run as another user.
  chmodSync(scratch, 0o711);
  const data = join(scratch, 'data');
  mkdirSync(data);
  const disk = smallDisk ? mountSmallDisk(data) : undefined;
  if (disk) defer(disk.unmount);
  const postgres = database === 'postgres' ? await startPostgres({ fsync: true, parent: disk && data }) : undefined;
  if (postgres) defer(postgres.close);
  const shared = { ...env, ...(postgres && { BECKON_DATABASE_URL: postgres.createDatabase() }) };

  const nodes = Array.from({ length: count }, (_, index) => {
    const name = `node-${index + 1}`;
    const user = join(postgres ? scratch : data, name);
    mkdirSync(user);
    const flags = index ? ['--public-only'] : [];
    const node = createNode(name, { user, flags, env: { ...shared, BECKON_CUSTOM_API_KEY: name } }, onDeath);
    defer(() => node.stop('SIGKILL'));
    return node;
  }) as Cluster['nodes'];
  const [owner, ...others] = nodes;
  await owner.start();
  await Promise.all(others.map((node) => node.start()));

  function fillDisk(): () => void {
    if (disk) return disk.fill();
    const pid = owner.pid();
    if (postgres || !limitFiles(pid, 0)) throw new Unstageable('this user may not mount a tmpfs');
    return () => void (owner.pid() === pid && limitFiles(pid, 'unlimited'));
  }
  return { nodes, postgres, fillDisk };
}
