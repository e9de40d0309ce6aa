import { expect, test } from 'vitest';
import { mayAccess, needsApproval } from './tool-gate.ts';

function verdict(access, audience, { granted = [], mode = 'external', tainted = false, alwaysAsks = undefined } = {}) {
  const tool = { name: 'tool', access, alwaysAsks };
  const scope = { audience, granted };
  if (!mayAccess(scope, tool)) return 'no';
  return needsApproval(tool, {}, { scope, mode, tainted }) ? 'ask' : 'run';
}
const row = (access, options) =>
  ['owner', 'task', 'caller', 'visitor'].map((audience) => verdict(access, audience, options)).join(' ');

test.each([
  ['open', 'run run run run', 'run run run run'],
  ['private', 'run run no no', 'run run no no'],
  ['business', 'run run run no', 'run run run no'],
  ['mail_owner', 'run run run no', 'run run run no'],
  ['change_memory', 'run ask no no', 'run run no no'],
  ['outward', 'ask ask no no', 'ask run run run'],
  ['outward_private', 'ask ask no no', 'ask run no no'],
  ['answer_visitor', 'ask no no no', 'ask no no no'],
  ['manage', 'run no no no', 'run no no no'],
  ['hand_over', 'no no no run', 'no no no run'],
])('%s: %s, and when granted %s', (access, plain, granted) => {
  expect([row(access), row(access, { granted: ['tool'] })]).toEqual([plain, granted]);
});

test("HITL_MODE moves only the owner's column", () => {
  expect(row('open', { mode: 'always' })).toBe('ask run run run');
  expect(row('outward', { mode: 'never' })).toBe('run ask no no');
});

test('untrusted text, or a tool that insists, asks in every mode', () => {
  for (const access of ['change_memory', 'manage', 'answer_visitor'])
    expect(verdict(access, 'owner', { mode: 'never', tainted: true })).toBe('ask');
  expect(verdict('manage', 'owner', { mode: 'never', alwaysAsks: () => true })).toBe('ask');
});
