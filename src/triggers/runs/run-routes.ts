import { botParams } from '../../protocol/bots.ts';
import { page } from '../../protocol/page.ts';
import { run, runCounts, runParams, runQuery } from '../../protocol/runs.ts';
import type { Listener } from '../../server/create-listener.ts';
import type { RunLog } from './run-log.ts';

export function runRoutes(app: Listener, log: RunLog): void {
  app.get('/runs', { schema: { querystring: runQuery, response: { 200: page(run) } } }, ({ query }) =>
    log.list(undefined, query),
  );

  app.get(
    '/bots/:id/runs',
    { schema: { params: botParams, querystring: runQuery, response: { 200: page(run) } } },
    ({ params, query }) => log.list(params.id, query),
  );

  app.get('/bots/:id/run-counts', { schema: { params: botParams, response: { 200: runCounts } } }, ({ params }) =>
    log.counts(params.id),
  );

  const schema = { params: runParams, response: { 200: run } };
  app.get('/bots/:id/runs/:run_id', { schema }, ({ params }) => log.get(params.id, params.run_id));
  for (const verb of ['retry', 'cancel'] as const) {
    app.post(`/bots/:id/runs/:run_id/${verb}`, { schema }, ({ params }) => log[verb](params.id, params.run_id));
  }
}
