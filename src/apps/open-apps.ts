import type { Core } from '../core.ts';
import { openActions } from './actions/open-actions.ts';
import { createMailer, type Mailer } from './mail/mailer.ts';
import { sendingTools } from './mail/sending-tools.ts';

export type { Mailer };

/** The web, mail, the calendar and actions. */
export function openApps(core: Core): { mailer: Mailer } {
  const { agent, settings } = core;
  const mailer = createMailer(settings);
  agent.equip(sendingTools(mailer, settings));
  openActions(core);
  return { mailer };
}
