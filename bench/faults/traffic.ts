import { createHmac } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CreatedSession, VisitorAnswer } from '../../src/protocol/support.ts';
import type { Trigger } from '../../src/protocol/triggers.ts';
import type { Dice } from './dice.ts';
import type { Door } from './door.ts';
import type { Sent, Signal, Visit } from './evidence.ts';
import type { Lane, Shop } from './shop.ts';

export interface Pace {
  /** The mean time between two signals of one trigger. */
  gapMs: number;
  /** The share of signals and questions that lead to the action. */
  acting: number;
  /** How much a sender has open or queued before it waits, so that a slow machine is not buried. */
  ahead: number;
}

const MOST_RESTS = 15;

/** Sends signals and visitors, noting them in `sent`. The returned function ends it, once all that has begun is over. */
export function startTraffic(door: Door, shop: Shop, sent: Sent, dice: Dice, pace: Pace): () => Promise<void> {
  let stopped = false;

  async function signal(lane: Lane, mark: string): Promise<void> {
    const { id, secret } = shop.triggers[lane];
    const body = { mark };
    const signature = `sha256=${createHmac('sha256', secret).update(JSON.stringify(body)).digest('hex')}`;
    const call = { path: `/v1/hooks/${id}`, body, headers: { 'x-hook-signature': signature, 'x-event-id': mark } };
    const record: Signal = { mark, ordered: lane === 'ordered' };
    sent.signals.push(record);
    // Only this trigger drops repeats, so only its sender tries again.
    const answer = await (lane === 'parallel' ? door.insist(call) : door.send(call));
    if (answer && answer.status < 300) record.runId = answer.runId ?? 'no id';
  }

  /** A question for the bot, a handover with messages both ways, and its end. Each call is safe to repeat. */
  async function visit(question: string, number: number): Promise<void> {
    const { session_id, token } = (await door.insist<CreatedSession>({ path: `/v1/bots/${shop.botId}/sessions` })).body;
    const record: Visit = { id: session_id, messages: [], answered: false, events: [] };
    sent.visits.push(record);
    const visitor = { base: `/v1/sessions/${session_id}`, headers: { authorization: `Bearer ${token}` } };
    const operator = { base: `/v1/dashboard/sessions/${session_id}`, headers: {} };
    type Party = typeof operator;

    async function write({ base, headers }: Party, text: string): Promise<VisitorAnswer> {
      const call = { path: `${base}/messages`, headers, body: { text, client_id: text } };
      const { body } = await door.insist<VisitorAnswer>(call);
      record.messages.push(text);
      return body;
    }

    record.answered = (await write(visitor, question)).answer !== null;
    await door.insist({ path: `${visitor.base}/escalate`, headers: visitor.headers });
    record.events.push('escalated');
    for (const [index, party] of [visitor, operator, visitor].entries()) {
      await write(party, `<visit-${number}.${index}>`);
      if (party === visitor) record.events.push('visitor_message');
    }
    await door.insist({ path: `${operator.base}/resolve` });
    record.events.push('resolved');
  }

  async function isBehind(lane: Lane): Promise<boolean> {
    const answer = await door.send<Trigger>({ method: 'GET', path: `${shop.path}/triggers/${shop.triggers[lane].id}` });
    return (answer?.body.queued_runs ?? 0) > pace.ahead;
  }

  async function stream(name: Lane | 'visit', gapMs: number, atOnce: number): Promise<void> {
    const own = dice.of(name);
    const open = new Set<Promise<unknown>>();
    for (let number = 1; !stopped; number++) {
      const mark = `<${name}-${number}${own.chance(pace.acting) ? ' act' : ''}>`;
      const done = (name === 'visit' ? visit(mark, number) : signal(name, mark))
        .catch((error: Error) => sent.wrongAnswers.push(`${mark}: ${error.message}`))
        .finally(() => open.delete(done));
      open.add(done);
      if (open.size >= atOnce) await Promise.race(open);
      await sleep(own.between(0, 2 * gapMs));
      if (name === 'visit' || number % pace.ahead) continue;
      // It only slows down, since a fault may last until more is sent.
      for (let rests = 0; rests < MOST_RESTS && !stopped && (await isBehind(name)); rests++) await sleep(gapMs);
    }
    await Promise.all(open);
  }

  const streams = Promise.allSettled([
    stream('ordered', pace.gapMs, 1),
    stream('parallel', pace.gapMs, pace.ahead),
    stream('waiting', pace.gapMs * 4, pace.ahead),
    stream('visit', pace.gapMs * 4, pace.ahead),
  ]);
  return async () => {
    stopped = true;
    await streams;
  };
}
