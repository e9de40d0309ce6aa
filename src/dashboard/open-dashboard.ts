import type { Core } from '../core.ts';
import type { Changed } from '../protocol/dashboard.ts';
import { openEventStream } from '../server/event-stream.ts';
import type { Speech } from '../voice/open-speech.ts';
import { relayChanges } from './relay-changes.ts';

export interface DashboardParts {
  modelsDir: string;
  /** Absent under `--no-voice`. */
  speech?: Speech;
}

/** What the dashboard's pages need beyond each capability's own routes. All of it is on the owner listener only. */
export function openDashboard(core: Core, _parts: DashboardParts): void {
  const { bus, settings, listeners } = core;
  settings.onChange(() => bus.publish('settings'));
  listeners.owner.get('/v1/dashboard/events', (_request, reply) => {
    const stream = openEventStream<Changed>(reply);
    stream.onClose(...relayChanges(bus, stream.send));
  });
}
