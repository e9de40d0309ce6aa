import type { ModelEvent } from '../language-model.ts';
import { createReasoningFilter } from './reasoning-filter.ts';

/** A reply without the reasoning that some models write into their text. */
export async function* withoutReasoning(events: AsyncIterable<ModelEvent>): AsyncIterable<ModelEvent> {
  const filter = createReasoningFilter();
  for await (const event of events) {
    // Usage is a reply's last event.
    const text = event.type === 'text' ? filter.push(event.text) : event.type === 'usage' ? filter.end() : '';
    if (text) yield { type: 'text', text };
    if (event.type !== 'text') yield event;
  }
}
