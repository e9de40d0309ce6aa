import { z } from 'zod';
import { defineTool } from '../../agent/tool.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import type { Settings } from '../../settings/settings.ts';
import { oneLine } from '../one-line.ts';
import { mailAccount } from './mail-account.ts';
import { describeInbox, listMail, showMail } from './read-mail.ts';
import { withInbox } from './with-inbox.ts';

const IMAP_NOT_SET_UP = 'Reading mail is not set up. The owner can set IMAP_URL in the settings.';
const MAX_UID = 2 ** 32 - 1;

export async function testInbox(settings: Settings): Promise<string> {
  if (!settings.get('IMAP_URL')) throw new Error(IMAP_NOT_SET_UP);
  return `Connected. ${await withInbox(mailAccount(settings.get('IMAP_URL')), describeInbox)}`;
}

export function readingTools(settings: Settings): Toolbox {
  const tool = defineTool({
    name: 'read_email',
    description:
      "Lists the owner's latest e-mails, or those unread or holding the search words. With an id, reads one in full.",
    access: 'private',
    untrusted: true,
    input: z.object({
      unread: z.boolean().optional(),
      search: z.string().optional(),
      id: z.coerce
        .number<number>()
        .refine((id) => Number.isInteger(id) && id >= 0 && id <= MAX_UID, 'must be an id from the list')
        .optional(),
    }),
    intent({ unread, search, id }) {
      if (id) return 'read that e-mail';
      return search
        ? `search your mail for "${oneLine(search, 100)}"`
        : `check your ${unread ? 'unread' : 'latest'} mail`;
    },
    run({ id, ...wanted }) {
      const timeZone = settings.get('TIME_ZONE');
      return withInbox(mailAccount(settings.get('IMAP_URL')), (inbox) =>
        id ? showMail(inbox, id, timeZone) : listMail(inbox, wanted, timeZone),
      );
    },
  });
  return { tools: () => [{ ...tool, unavailable: settings.get('IMAP_URL') ? undefined : IMAP_NOT_SET_UP }] };
}
