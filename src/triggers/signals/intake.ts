import { hash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import type { Core } from '../../core.ts';
import { newId } from '../../db/new-id.ts';
import type { Database } from '../../db/schema.ts';
import { HttpError } from '../../server/http-error.ts';
import { SCHEMES } from '../../webhooks/schemes/schemes.ts';
import type { Ledger, NewRun } from '../runs/ledger.ts';
import type { Pace } from '../runs/pace.ts';
import { findTrigger, noSuchTrigger, type StoredTrigger, secretsOf } from '../stored-trigger.ts';

export interface Signal {
  triggerId: string;
  body: Buffer;
  /** The secret that it was signed with, which must still hold when it is stored. The owner's test has none. */
  signed?: { secret: string; headers: IncomingHttpHeaders };
}

export interface Accepted {
  runId: string;
  /** The sender gets the run's answer. */
  waits: boolean;
}

/** Resolves once the signal's run is on disk. Fails with a 404, 401, 409 or 429. */
export type Intake = (signal: Signal) => Promise<Accepted>;

type Pending = Signal & Omit<PromiseWithResolvers<Accepted>, 'promise'>;

const MAX_QUEUED_RUNS = 250_000;
const MAX_QUEUED_BYTES = 2 ** 31;
/** One commit blocks the main thread, so a larger crowd is stored in turns. */
const BATCH_SIGNALS = 256;
const BATCH_BYTES = 2 ** 20;
const CROWD_SIGNALS = 16;

export const wrongSignature = ({ fields }: StoredTrigger): string =>
  `The signature is missing or wrong. ${SCHEMES[fields.signature_scheme].advice}`;

async function runsOfEvents(trx: Database, triggerId: string, keys: string[]): Promise<Map<string | null, string>> {
  if (!keys.length) return new Map();
  const rows = await trx
    .selectFrom('runs')
    .select(['id', 'dedupe_key'])
    .where('dedupe_key', 'in', keys)
    .where('trigger_id', '=', triggerId)
    .execute();
  return new Map(rows.map(({ id, dedupe_key }) => [dedupe_key, id]));
}

/** Signals that arrive together share one look at their trigger, one insert and one fsync. */
export function createIntake({ commit, bus }: Pick<Core, 'commit' | 'bus'>, ledger: Ledger, pace: Pace): Intake {
  const pending: Pending[] = [];
  let storing = false;

  async function store(trx: Database, triggerId: string, signals: Pending[]): Promise<(Accepted | Error)[]> {
    const trigger = await findTrigger(trx, triggerId);
    if (!trigger) return new Array(signals.length).fill(noSuchTrigger());
    const secrets = secretsOf(trigger);
    const { enabled, dedupe_header } = trigger.fields;
    const off = enabled
      ? undefined
      : new HttpError(409, 'This trigger is turned off. Its owner can turn it on in the dashboard.');
    const waits = trigger.fields.response_mode === 'wait';
    const audience = waits ? 'caller' : 'task';
    // The audience is part of the key, so that a repeat never hands a caller the answer of a private run.
    const keys = signals.map(({ signed }) => {
      const eventId = dedupe_header && signed?.headers[dedupe_header.toLowerCase()];
      return eventId ? `${audience} ${hash('sha256', eventId.toString(), 'base64')}` : undefined;
    });
    const known = await runsOfEvents(
      trx,
      triggerId,
      keys.filter((key) => key !== undefined),
    );
    // One random stem for all: cheaper to make, and neighbours in the index.
    const stem = newId('run');
    const runs: NewRun[] = [];
    let bytes = trigger.queued_bytes;
    const outcomes = signals.map(({ body, signed }, index) => {
      if (signed && !secrets.includes(signed.secret)) return new HttpError(401, wrongSignature(trigger));
      if (off) return off;
      const dedupe_key = keys[index];
      const earlier = dedupe_key && known.get(dedupe_key);
      if (earlier) return { runId: earlier, waits };
      if (trigger.queued_runs + runs.length >= MAX_QUEUED_RUNS || bytes >= MAX_QUEUED_BYTES) {
        return new HttpError(429, 'This trigger has too many runs queued. Send the signal again later.');
      }
      const id = stem + index.toString(16).padStart(2, '0');
      runs.push({ id, body, dedupe_key });
      bytes += body.length;
      if (dedupe_key) known.set(dedupe_key, id);
      return { runId: id, waits };
    });
    if (runs.length) await ledger.add(trx, { audience, trigger }, runs);
    return outcomes;
  }

  function takeBatch(): Pending[] {
    let bytes = 0;
    const last = pending.findIndex(({ body }, index) => {
      bytes += body.length;
      return bytes >= BATCH_BYTES || index + 1 >= BATCH_SIGNALS;
    });
    if (last >= 0) pace.crowded();
    return pending.splice(0, last + 1 || pending.length);
  }

  async function storeBatch(): Promise<void> {
    let batch: Pending[] | undefined;
    try {
      const outcomes = await commit(async (trx) => {
        // Taken as late as can be, and only once, since a commit may run this again.
        batch ??= takeBatch();
        const stored = new Map<Pending, Accepted | Error>();
        for (const [id, signals] of Map.groupBy(batch, ({ triggerId }) => triggerId)) {
          for (const [index, outcome] of (await store(trx, id, signals)).entries()) {
            stored.set(signals[index] as Pending, outcome);
          }
        }
        return stored;
      });
      for (const [{ resolve, reject }, outcome] of outcomes) {
        if (outcome instanceof Error) reject(outcome);
        else resolve(outcome);
      }
      if (outcomes.size >= CROWD_SIGNALS) pace.crowded();
      bus.publish('runs');
    } catch (error) {
      for (const { reject } of batch ?? takeBatch()) reject(error);
    }
  }

  async function drain(): Promise<void> {
    storing = true;
    while (pending.length) await storeBatch();
    storing = false;
  }

  return ({ triggerId, body, signed }) =>
    new Promise((resolve, reject) => {
      pending.push({ triggerId, body, signed, resolve, reject });
      if (!storing) void drain();
    });
}
