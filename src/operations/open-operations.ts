import type { FastifyReply } from 'fastify';
import { sql } from 'kysely';
import type { Core } from '../core.ts';
import type { Status } from '../protocol/status.ts';
import type { ApiKeys } from '../server/api-keys.ts';
import type { Listener } from '../server/create-listener.ts';
import { requireKey } from '../server/require-key.ts';
import { by, counter, formatMetrics, gauge, type Metric } from './format-metrics.ts';
import { type ModelCounts, modelMetrics } from './meter-model.ts';
import { meterProcess } from './meter-process.ts';
import { meterRequests } from './meter-requests.ts';
import { readStoredMetrics } from './read-stored-metrics.ts';

export interface OperationsParts {
  keys: ApiKeys;
  status(): Status;
  modelCounts: ModelCounts;
}

const DATABASE_TIMEOUT_MS = 3000;

/** Gives nothing if the work fails or is late. Callers share the work under way, so a hung database gathers no queue. */
function attempts<Result>(work: () => Promise<Result>): () => Promise<Result | undefined> {
  let current: Promise<Result | undefined> | undefined;
  return () => {
    current ??= new Promise((resolve) => {
      const timer = setTimeout(resolve, DATABASE_TIMEOUT_MS, undefined);
      void work()
        .then(resolve, () => resolve(undefined))
        .finally(() => {
          clearTimeout(timer);
          current = undefined;
        });
    });
    return current;
  };
}

function voiceMetrics({ models, reply_ms: { median, p95 }, speculation }: Status): Metric[] {
  const replies = median === null || p95 === null ? [] : by('stat', { median: median / 1000, p95: p95 / 1000 });
  return [
    gauge('beckon_models_ready', '1 once the models that the settings need are loaded.', Number(models.ready)),
    gauge('beckon_voice_reply_seconds', "From the owner's last word to the first sound, in the latest turns.", replies),
    counter('beckon_speculative_calls_total', 'Model calls begun before a spoken turn was over.', speculation.started),
    counter('beckon_speculative_calls_wasted_total', 'Those of them that were thrown away.', speculation.wasted),
  ];
}

/** `/ready` and `/metrics`, on both listeners. */
export function openOperations(
  { db, queue, listeners, drain }: Core,
  { keys, status, modelCounts }: OperationsParts,
): void {
  const requestMetrics = meterRequests(listeners);
  const processMetrics = meterProcess();
  const storedMetrics = attempts(() => readStoredMetrics(db, queue));
  const ping = attempts(() => sql`select 1`.execute(db));

  async function ready(_request: unknown, reply: FastifyReply): Promise<FastifyReply> {
    reply.header('cache-control', 'no-store');
    if (drain.begun.aborted) return reply.code(503).send({ detail: 'Beckon is stopping.' });
    if (!(await ping())) return reply.code(503).send({ detail: 'The database does not answer.' });
    return reply.send({ status: 'ready' });
  }

  async function metrics(_request: unknown, reply: FastifyReply): Promise<FastifyReply> {
    const stored = await storedMetrics();
    const all = [
      ...requestMetrics(),
      gauge('beckon_database_up', '1 if the database answered this scrape.', Number(stored !== undefined)),
      ...(stored ?? []),
      ...modelMetrics(modelCounts),
      ...voiceMetrics(status()),
      ...processMetrics(),
    ];
    return reply.type('text/plain; version=0.0.4; charset=utf-8').send(formatMetrics(all));
  }

  listeners.owner.get('/ready', ready).get('/metrics', metrics);
  listeners.public.get('/ready', ready).register(async (scope: Listener) => {
    requireKey(scope, keys);
    scope.get('/metrics', metrics);
  });
}
