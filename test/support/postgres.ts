import { execFile, execFileSync, spawn } from 'node:child_process';
import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, chownSync, existsSync, globSync, mkdtempSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

/** Where PostgreSQL's programs are, if it is installed. Debian keeps them off the PATH. */
export const postgresBin = [
  ...globSync('/usr/lib/postgresql/*/bin').sort().reverse(),
  ...(process.env.PATH ?? '').split(delimiter),
].find((folder) => existsSync(join(folder, 'initdb')));

/** The run's server, in the suites that are repeated on PostgreSQL. */
const sharedUrl = process.env.BECKON_TEST_POSTGRES;
export const onPostgres = Boolean(sharedUrl);

const psql = (url, input) =>
  execFileSync(join(postgresBin, 'psql'), ['-Xq', '-v', 'ON_ERROR_STOP=1', url], { input, stdio: 'pipe' });

function ensureDatabase(serverUrl, name) {
  psql(serverUrl, `select 'create database ${name}' where '${name}' not in (select datname from pg_database) \\gexec`);
  return new URL(name, serverUrl).href;
}

const nameFor = (folder) => `beckon_${hash('md5', folder)}`;
const made = new Map();

/** The URL of the database that goes with a scratch folder, made on first use. Undefined in a run on SQLite. */
export function databaseOf(folder) {
  if (sharedUrl && !made.has(folder)) made.set(folder, ensureDatabase(sharedUrl, nameFor(folder)));
  return made.get(folder);
}

export function dropDatabaseOf(folder) {
  // Only a superuser may end the server's own vacuuming of it.
  if (made.delete(folder))
    psql(sharedUrl.replace('//beckon:', '//admin:'), `drop database ${nameFor(folder)} with (force)`);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL refuses to run as root. */
function account() {
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : {};
}

/**
 * Starts a server with its files in a new folder under `parent`. It goes, with its files, on `close()` or when this
 * process ends. As on a hosted one, Beckon's role is no superuser, and the locale does not order text by its bytes.
 */
export async function startPostgres({ fsync = false, parent = tmpdir() } = {}) {
  if (!postgresBin) throw new Error('PostgreSQL is not installed. On Debian: apt-get install postgresql');
  const folder = mkdtempSync(join(parent, 'beckon-postgres-'));
  const data = join(folder, 'data');
  const user = account();
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C', PGDATA: data } };
  const run = (program, ...args) => promisify(execFile)(join(postgresBin, program), args, options);

  const script = 'read _; "$0" stop -m immediate; rm -rf "$1"';
  const sweeper = spawn('sh', ['-c', script, join(postgresBin, 'pg_ctl'), folder], {
    ...options,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const swept = once(sweeper, 'exit');
  sweeper.unref();

  const [port, password] = [await freePort(), randomUUID()];
  writeFileSync(join(folder, 'password'), password);
  const locale = ['--encoding=UTF8', '--locale-provider=icu', '--icu-locale=en-US'];
  await run('initdb', '--no-sync', '--username=admin', '--auth=password', '--pwfile=password', ...locale);
  const settings = {
    port,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    max_connections: 200,
    password_encryption: 'md5',
    fsync,
    full_page_writes: fsync,
  };
  for (const [name, value] of Object.entries(settings)) {
    appendFileSync(join(data, 'postgresql.conf'), `${name} = '${value}'\n`);
  }

  const start = () => run('pg_ctl', 'start', '--log=log', '--timeout=300');
  /** The mode `immediate` is a crash. */
  const stop = (mode = 'fast') => run('pg_ctl', 'stop', '-m', mode);
  await start();
  const urlOf = (role) => `postgres://${role}:${password}@127.0.0.1:${port}/postgres`;
  psql(urlOf('admin'), `create role beckon login createdb password '${password}'`);
  const url = urlOf('beckon');
  return {
    url,
    /** The URL of a new, empty database. */
    createDatabase: () => ensureDatabase(url, nameFor(randomUUID())),
    start,
    stop,
    restart: (mode = 'fast') => stop(mode).then(start),
    async close() {
      sweeper.ref();
      sweeper.stdin.end();
      await swept;
    },
  };
}
