import { expect, test } from 'vitest';
import { audit } from './audit.ts';

const run = (number, mark) => ({
  id: `run_${number}`,
  input: `Task\n{"mark":"${mark}"}`,
  status: 'done',
  error: null,
  steps: [{ type: 'model', at: `T${number}0` }],
  finished_at: `T${number}9`,
});
const delivery = (id, event, session_id, run_id) => ({
  id,
  event,
  session_id,
  status: 'delivered',
  attempts: 1,
  body: JSON.stringify({ run_id }),
});
const cutShort = { status: 'failed', steps: [{ type: 'tool', at: 'T10', acts: true, status: 'interrupted' }] };

/** What a Beckon that keeps every promise would leave. */
const sound = () => ({
  sent: {
    signals: [
      { mark: '<ordered-1 act>', ordered: true, runId: 'run_1' },
      { mark: '<ordered-2 act>', ordered: true, runId: 'run_2' },
      { mark: '<ordered-3>', ordered: true },
    ],
    visits: [{ id: 's', messages: ['<visit-1>', '<visit-1.0>'], answered: true, events: ['escalated', 'resolved'] }],
    refusals: 1,
    wrongAnswers: [],
  },
  seen: {
    actions: ['<ordered-1 act>', '<ordered-2 act>'],
    events: ['a', 'b', 'c', 'd', 'c'].map((id) => ({ id, accepted: true })),
  },
  stored: {
    runs: [run(1, '<ordered-1 act>'), run(2, '<ordered-2 act>')],
    deliveries: [
      delivery('a', 'run_done', null, 'run_1'),
      delivery('b', 'run_done', null, 'run_2'),
      delivery('c', 'escalated', 's'),
      delivery('d', 'resolved', 's'),
    ],
    messages: {
      s: [
        { role: 'visitor', text: '<visit-1>' },
        { role: 'bot', text: 'Handled.' },
        { role: 'operator', text: '<visit-1.0>' },
      ],
    },
  },
  excuses: {},
});

function kindsAfter(plant) {
  const evidence = sound();
  plant(evidence);
  return [...new Set(audit(evidence).map(({ kind }) => kind))];
}
const failEvent = (attempts) => (evidence) => {
  Object.assign(evidence.stored.deliveries[0], { status: 'failed', attempts });
  evidence.excuses.receiver = true;
};

test.for([
  ['an acknowledged signal with no run', 'lost', ({ stored }) => stored.runs.pop()],
  ['a run that is not the acknowledged one', 'lost', ({ sent }) => (sent.signals[0].runId = 'run_9')],
  ['a run that never ends', 'lost', ({ stored }) => (stored.runs[0].status = 'running')],
  ['a run cut short when nothing was killed', 'lost', ({ stored }) => Object.assign(stored.runs[0], cutShort)],
  [
    'a run that fails outside a tool',
    'lost',
    ({ stored, excuses }) => {
      excuses.cutShort = true;
      stored.runs[0].status = 'failed';
    },
  ],
  ['an action that was never called', 'lost', ({ seen }) => seen.actions.pop()],
  ['a missing message', 'lost', ({ stored }) => stored.messages.s.pop()],
  ['a missing answer', 'lost', ({ stored }) => stored.messages.s.splice(1, 1)],
  ['a run with no event', 'lost', ({ stored }) => stored.deliveries.shift()],
  ['a handover with no event', 'lost', ({ stored }) => stored.deliveries.pop()],
  ['an event that never arrived', 'lost', ({ seen }) => seen.events.shift()],
  ['an event that was refused', 'lost', ({ seen }) => (seen.events[0].accepted = false)],
  ['an event given up early', 'lost', failEvent(3)],
  [
    'two runs of one signal',
    'repeated',
    ({ stored }) => stored.runs.push({ ...run(4, '<ordered-1 act>'), finished_at: null }),
  ],
  ['an action called twice', 'repeated', ({ seen }) => seen.actions.push('<ordered-1 act>')],
  ['a message stored twice', 'repeated', ({ stored }) => stored.messages.s.push(stored.messages.s[0])],
  ['two answers', 'repeated', ({ stored }) => stored.messages.s.push(stored.messages.s[1])],
  ['an event stored twice', 'repeated', ({ stored }) => stored.deliveries.push(stored.deliveries[3])],
  ['runs that overlap', 'wrong', ({ stored }) => (stored.runs[1].steps[0].at = 'T15')],
  ['actions out of order', 'wrong', ({ seen }) => seen.actions.reverse()],
  ['messages out of order', 'wrong', ({ stored }) => stored.messages.s.reverse()],
  ['events out of order', 'wrong', ({ seen }) => seen.events.unshift({ id: 'd', accepted: true })],
  [
    'a needless handover',
    'wrong',
    ({ sent, stored }) => {
      stored.messages.s.splice(1, 1);
      sent.visits[0].answered = false;
    },
  ],
  ['a 500', 'wrong', ({ sent }) => sent.wrongAnswers.push('It answered 500.')],
])('the audit finds %s', ([, kind, plant]) => {
  expect(kindsAfter(plant)).toEqual([kind]);
});

test('it passes what is promised', () => {
  expect(audit(sound())).toEqual([]);
  expect(kindsAfter(failEvent(4))).toEqual([]);
  const killed = ({ stored, excuses }) => {
    Object.assign(stored.runs[0], cutShort);
    excuses.cutShort = true;
  };
  expect(kindsAfter(killed)).toEqual([]);
});
