import { EventEmitter } from 'node:events';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createBus } from '../queue/bus.ts';
import { createDrafts } from './drafts.ts';

test('a reader ends with the whole draft, whenever it came and whatever the bus lost', async () => {
  const token = fc.record({ text: fc.oneof(fc.string(), fc.constant('x'.repeat(2500))), lost: fc.boolean() });
  await fc.assert(
    fc.property(fc.array(token), fc.array(token), (before, after) => {
      const events = new EventEmitter();
      const bus = createBus(events);
      let losing = false;
      const drafts = createDrafts({ ...bus, publish: (topic, id) => losing || bus.publish(topic, id) });
      const draft = drafts.begin('s');
      let [written, read] = ['', ''];
      function write({ text, lost }) {
        losing = lost;
        written += text;
        draft.add(text);
        losing = false;
        expect(written.startsWith(read)).toBe(true);
      }
      before.forEach(write);
      drafts.follow('s', ({ text, first }) => {
        read = first ? text : read + text;
      });
      expect(read).toBe(written);
      after.forEach(write);
      if (after.some(({ lost }) => lost)) for (const topic of events.eventNames()) events.emit(topic, undefined);
      expect(read).toBe(written);
    }),
  );
});
