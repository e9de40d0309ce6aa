import type { Core } from '../core.ts';

export interface Mailer {
  isSetUp(): boolean;
  /** Sends plain text. */
  send(to: string, subject: string, text: string): Promise<void>;
  /** Does nothing when mail is not set up. */
  mailOwner(subject: string, text: string): Promise<void>;
}

/** The web, mail, the calendar and actions. */
export function openApps(_core: Core): { mailer: Mailer } {
  return { mailer: { isSetUp: () => false, send: async () => {}, mailOwner: async () => {} } };
}
