import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { handover } from './handover.ts';

const operator = fc.constantFrom('Ann', 'Bob');
const move = fc.oneof(
  fc.record({ type: fc.constantFrom('visitor_writes', 'escalate', 'resolve') }),
  fc.record({ type: fc.constantFrom('take_over', 'operator_writes'), operator, force: fc.boolean() }),
);

test('a receiver that sees only the events always knows who has the conversation', async () => {
  await fc.assert(
    fc.property(fc.array(move, { maxLength: 40, size: 'max' }), (moves) => {
      let standing = { status: 'bot', assignee: null };
      let withPeople = false;
      for (const made of moves) {
        const result = handover(standing, made);
        const contested = standing.assignee !== null && standing.assignee !== made.operator;
        expect(result === 'taken').toBe(made.type === 'take_over' && contested && !made.force);
        if (result === 'taken') continue;
        const { next, effects } = result;

        // A visitor's message goes to exactly one side, and nothing else is taken for one.
        const routes = effects.filter((effect) => effect === 'ask_bot' || effect === 'visitor_message');
        expect(routes).toEqual(made.type === 'visitor_writes' ? [withPeople ? 'visitor_message' : 'ask_bot'] : []);
        expect(withPeople && effects.includes('escalated')).toBe(false);
        withPeople = effects.includes('escalated') || (withPeople && !effects.includes('resolved'));
        expect(next.status === 'escalated').toBe(withPeople);
        if (!withPeople) expect(next.assignee).toBeNull();
        if (contested && !['take_over', 'resolve'].includes(made.type)) expect(next.assignee).toBe(standing.assignee);
        expect(effects.includes('joined')).toBe(next.assignee !== null && next.assignee !== standing.assignee);
        if (made.type !== 'visitor_writes') expect(handover(next, made)).toEqual({ next, effects: [] });
        standing = next;
      }
    }),
  );
});
