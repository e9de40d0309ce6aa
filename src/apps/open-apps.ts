import type { Core } from '../core.ts';
import { openActions } from './actions/open-actions.ts';
import { appRoutes, type ConnectionTests } from './app-routes.ts';
import { createCalendar } from './calendar/calendar.ts';
import { calendarTools } from './calendar/calendar-tools.ts';
import { createMailer, type Mailer } from './mail/mailer.ts';
import { readingTools, testInbox } from './mail/reading-tools.ts';
import { sendingTools } from './mail/sending-tools.ts';
import { searchWeb } from './web/search-web.ts';
import { webTools } from './web/web-tools.ts';

export type { Mailer };

/** The web, mail, the calendar and actions. */
export function openApps(core: Core): { mailer: Mailer } {
  const { agent, settings } = core;
  const mailer = createMailer(settings);
  const calendar = createCalendar(settings);
  agent.equip(webTools(core));
  agent.equip(readingTools(settings));
  agent.equip(sendingTools(mailer, settings));
  agent.equip(calendarTools(calendar, settings));
  openActions(core);

  const tests: ConnectionTests = {
    imap: () => testInbox(settings),
    smtp: mailer.test,
    async calendar() {
      calendar.forget();
      const lines = (await calendar.ask({ view: 'events', from: 'today', days: 7 })).split('\n');
      return ['Connected.', ...lines.slice(0, 2).filter((line) => !line.startsWith('-'))].join(' ');
    },
    async search() {
      const { engine, lines } = await searchWeb(core, 'weather');
      return `Connected. Results from ${engine}: ${lines.length}.`;
    },
  };
  core.listeners.dashboard((app) => appRoutes(app, core, tests));
  return { mailer };
}
