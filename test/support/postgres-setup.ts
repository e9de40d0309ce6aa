import { startPostgres } from './postgres.ts';

/** One server for all the suites that run on PostgreSQL. */
export default async function setup(project) {
  const server = await startPostgres();
  project.config.env = { ...project.config.env, BECKON_TEST_POSTGRES: server.url };
  return server.close;
}
