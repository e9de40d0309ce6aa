import { acts, type Evidence, markIn, type Stored } from './evidence.ts';

export interface Finding {
  /** `wrong` is any other broken promise: order, a needless failure, a 500, no recovery. */
  kind: 'lost' | 'repeated' | 'wrong';
  what: string;
}

const ATTEMPTS = 4;

const lost = (what: string): Finding => ({ kind: 'lost', what });
const repeated = (what: string): Finding => ({ kind: 'repeated', what });
const wrong = (what: string): Finding => ({ kind: 'wrong', what });

function* exactlyOnce(what: string, found: unknown[] = []): Iterable<Finding> {
  if (found.length === 0) yield lost(`${what} is missing.`);
  if (found.length > 1) yield repeated(`${what} is there ${found.length} times.`);
}

const isSorted = (places: number[]): boolean => places.every((place, index) => place >= (places[index - 1] ?? place));

const wasCutShort = ({ steps }: Stored['runs'][number]): boolean =>
  steps.some((step) => step.type === 'tool' && step.acts && step.status === 'interrupted');

function* auditRuns({ sent, seen, stored, excuses }: Evidence): Iterable<Finding> {
  const runsOf = Map.groupBy(stored.runs, ({ input }) => markIn(input));
  const called = new Set(seen.actions);
  for (const { mark, runId } of sent.signals) {
    const runs = runsOf.get(mark) ?? [];
    if (runId || runs.length) yield* exactlyOnce(`The run of ${mark}`, runs);
    const [run] = runs;
    if (!run) continue;
    if (runId && !runs.some(({ id }) => id === runId)) yield lost(`${runId}, given for ${mark}, is missing.`);
    if (run.status === 'done') {
      if (acts(mark) && !called.has(mark)) yield lost(`${mark} is done, but its action was never called.`);
    } else if (run.status !== 'failed') yield lost(`The run of ${mark} is left ${run.status}.`);
    // A caller who is kept waiting for a minute is refused, and that run never starts.
    else if (!runId && /could not start/.test(run.error ?? '')) continue;
    else if (!excuses.provider && !(excuses.cutShort && wasCutShort(run))) {
      yield lost(`The run of ${mark} failed: ${run.error}`);
    }
  }
}

function* auditOrder({ sent, seen, stored }: Evidence): Iterable<Finding> {
  const runs = new Map(stored.runs.map((run) => [run.id, run]));
  const line = sent.signals.flatMap(({ mark, ordered, runId = '' }) => {
    const run = runs.get(runId);
    return ordered && run?.finished_at ? { mark, run, finishedAt: run.finished_at } : [];
  });
  for (const [index, { mark, run, finishedAt }] of line.entries()) {
    const before = line[index - 1];
    if (before && (run.steps[0]?.at ?? finishedAt) < before.finishedAt) {
      yield wrong(`${mark} ran before ${before.mark} had ended.`);
    }
  }
  const done = line.filter(({ mark, run }) => run.status === 'done' && seen.actions.includes(mark));
  if (!isSorted(done.map(({ mark }) => seen.actions.indexOf(mark)))) yield wrong('Actions were called out of order.');
}

function* auditActions({ seen }: Evidence): Iterable<Finding> {
  for (const [mark, calls] of Map.groupBy(seen.actions, (mark) => mark)) {
    yield* exactlyOnce(`The action of ${mark}`, calls);
  }
}

function* auditVisits({ sent, stored, excuses }: Evidence): Iterable<Finding> {
  for (const { id, messages, answered } of sent.visits) {
    const [question] = messages;
    if (!question) continue;
    const kept = stored.messages[id] ?? [];
    const written = kept.filter(({ role }) => role === 'visitor' || role === 'operator').map(({ text }) => text);
    for (const message of messages) {
      const copies = written.filter((text) => text === message);
      yield* exactlyOnce(`The message ${message}`, copies);
    }
    const places = messages.map((message) => written.indexOf(message)).filter((place) => place >= 0);
    if (!isSorted(places)) yield wrong(`The messages after ${question} are out of order.`);

    const answers = kept.filter(({ role }) => role === 'bot');
    if (answered || answers.length) yield* exactlyOnce(`The answer to ${question}`, answers);
    else if (!excuses.handover && !(excuses.cutShort && acts(question))) {
      yield wrong(`${question} was handed over, though the model was well.`);
    }
  }
}

function* auditEvents({ sent, seen, stored, excuses }: Evidence): Iterable<Finding> {
  const about = Map.groupBy(stored.deliveries, ({ session_id, body }) => session_id ?? JSON.parse(body).run_id);
  for (const { id, finished_at } of stored.runs) {
    if (finished_at) yield* exactlyOnce(`The event of ${id}`, about.get(id));
  }
  const arrivals = seen.events.map(({ id }) => id);
  for (const { id, events } of sent.visits) {
    const deliveries = about.get(id) ?? [];
    const names = deliveries.map(({ event }) => event);
    if (names.join() !== events.join()) {
      const kind = names.length === events.length ? wrong : names.length < events.length ? lost : repeated;
      yield kind(`The events of ${id} are [${names}], not [${events}].`);
    }
    // Any event can arrive again, even late, and a receiver drops it by its id.
    const places = deliveries.map((delivery) => arrivals.indexOf(delivery.id)).filter((place) => place >= 0);
    if (!isSorted(places)) yield wrong(`The events of ${id} arrived out of order.`);
  }

  const accepted = new Set(seen.events.filter((event) => event.accepted).map(({ id }) => id));
  for (const { id, status, attempts } of stored.deliveries) {
    const rightlyFailed = status === 'failed' && attempts === ATTEMPTS && excuses.receiver;
    if (!rightlyFailed && !(status === 'delivered' && accepted.has(id))) {
      yield lost(`${id} is ${status} after ${attempts} attempts, and was ${accepted.has(id) ? '' : 'not '}accepted.`);
    }
  }
  const logged = new Set(stored.deliveries.map(({ id }) => id));
  for (const id of new Set(arrivals)) {
    if (!logged.has(id)) yield lost(`${id} arrived, but is not in the log.`);
  }
}

/** Every promise that was broken. */
export function audit(evidence: Evidence): Finding[] {
  const checks = [auditRuns, auditOrder, auditActions, auditVisits, auditEvents];
  return [...evidence.sent.wrongAnswers.map(wrong), ...checks.flatMap((check) => [...check(evidence)])];
}
