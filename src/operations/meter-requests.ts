import type { Listeners } from '../server/listeners.ts';
import { routeOf } from '../server/trace-requests.ts';
import { createDurations, type Durations } from './durations.ts';
import { by, counter, histogram, type Labels, type Metric } from './format-metrics.ts';

interface Tally {
  labels: Labels;
  statuses: Map<number, number>;
  durations: Durations;
}

const SIGNAL_ROUTE = '/v1/hooks/:tid';
const SIGNAL_OUTCOMES: Record<number, string> = {
  200: 'answered',
  202: 'accepted',
  401: 'bad_signature',
  404: 'unknown_trigger',
  409: 'disabled',
  413: 'too_large',
  429: 'queue_full',
  502: 'run_failed',
  503: 'unavailable',
};

function signalsOf(tallies: Tally[]): Record<string, number> {
  const outcomes = Object.fromEntries([...Object.values(SIGNAL_OUTCOMES), 'other'].map((name) => [name, 0]));
  for (const [status, count] of tallies.find(({ labels }) => labels.route === SIGNAL_ROUTE)?.statuses ?? []) {
    const outcome = SIGNAL_OUTCOMES[status] ?? 'other';
    outcomes[outcome] = (outcomes[outcome] ?? 0) + count;
  }
  return outcomes;
}

/** Counts both listeners' replies by the route that matched, so nothing that a caller sends can add a label. */
export function meterRequests(listeners: Listeners): () => Metric[] {
  const tallies: Tally[] = [];
  for (const listener of ['owner', 'public'] as const) {
    const routes = new Map<string, Map<string, Tally>>();
    listeners[listener].addHook('onResponse', (request, { statusCode, elapsedTime }, done) => {
      const route = routeOf(request);
      const method = request.is404 ? 'any' : request.method;
      let tally = routes.get(route)?.get(method);
      if (!tally) {
        tally = { labels: { listener, method, route }, statuses: new Map(), durations: createDurations() };
        routes.set(route, (routes.get(route) ?? new Map()).set(method, tally));
        tallies.push(tally);
      }
      tally.statuses.set(statusCode, (tally.statuses.get(statusCode) ?? 0) + 1);
      tally.durations.add(elapsedTime);
      done();
    });
  }

  return () => [
    counter(
      'beckon_http_requests_total',
      'Requests that this node answered.',
      tallies.flatMap(({ labels, statuses }) =>
        [...statuses].map(([status, value]) => ({ labels: { ...labels, status: String(status) }, value })),
      ),
    ),
    histogram(
      'beckon_http_request_duration_seconds',
      'From a request to the end of its reply.',
      tallies.flatMap(({ labels, durations }) => durations.samples(labels)),
    ),
    counter('beckon_signals_total', 'Signals that this node answered.', by('outcome', signalsOf(tallies))),
  ];
}
