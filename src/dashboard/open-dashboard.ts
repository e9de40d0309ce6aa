import type { Core } from '../core.ts';
import { type Changed, overview, waiting } from '../protocol/dashboard.ts';
import { openEventStream } from '../server/event-stream.ts';
import type { Speech } from '../voice/open-speech.ts';
import { chatPages } from './chat-pages.ts';
import { countWaiting } from './count-waiting.ts';
import { readOverview } from './read-overview.ts';
import { relayChanges } from './relay-changes.ts';
import { speechRoutes } from './speech-routes.ts';

export interface DashboardParts {
  modelsDir: string;
  /** Absent under `--no-voice`. */
  speech?: Speech;
}

/** What the dashboard's pages need beyond each capability's own routes. All of it is on the owner listener only. */
export function openDashboard(core: Core, { modelsDir, speech }: DashboardParts): void {
  const { db, bus, settings } = core;
  const app = core.listeners.owner;

  settings.onChange(() => bus.publish('settings'));
  app.get('/v1/dashboard/events', (_request, reply) => {
    const stream = openEventStream<Changed>(reply);
    stream.onClose(...relayChanges(bus, stream.send));
  });
  app.get('/v1/dashboard/waiting', { schema: { response: { 200: waiting } } }, () => countWaiting(db));
  app.get('/v1/dashboard/overview', { schema: { response: { 200: overview } } }, () =>
    readOverview(db, settings.get('TIME_ZONE')),
  );
  chatPages(app, db);
  speechRoutes(core, speech, modelsDir);
}
