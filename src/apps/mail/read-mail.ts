import type { FetchMessageObject, MessageAddressObject, MessageStructureObject } from 'imapflow';
import { oneLine } from '../one-line.ts';
import { findMessages, type Wanted } from './find-messages.ts';
import { fileNameOf, readBodies } from './read-bodies.ts';
import type { Inbox } from './with-inbox.ts';

const FIELDS = { uid: true, flags: true, envelope: true, internalDate: true, bodyStructure: true };
const LISTED = 10;
const PREVIEW_CHARACTERS = 200;
/** More than a preview shows, since HTML often begins with its styles. */
const PREVIEW_SOURCE_CHARACTERS = 1000;
const FULL_CHARACTERS = 12_000;

const people = (list: MessageAddressObject[] = []): string =>
  oneLine(list.map(({ name, address }) => (name ? `${name} <${address}>` : address)).join(', '), 300);

const attachmentsOf = (part?: MessageStructureObject): string[] => {
  const name = part && (fileNameOf(part) ?? (part.disposition === 'attachment' ? part.type : undefined));
  return name ? [name] : (part?.childNodes?.flatMap(attachmentsOf) ?? []);
};

function headingOf({ uid, flags, envelope, internalDate }: FetchMessageObject, timeZone: string): string {
  const when = new Date(internalDate ?? Number.NaN).toLocaleString('en-GB', {
    dateStyle: 'medium',
    timeStyle: 'short',
    timeZone,
  });
  const subject = oneLine(envelope?.subject || '(no subject)', 200);
  return `id ${uid}${flags?.has('\\Seen') ? '' : ', unread'}, ${when}, from ${people(envelope?.from)}: ${subject}`;
}

export async function describeInbox({ imap, folder }: Inbox): Promise<string> {
  const status = await imap.status(folder.path, { unseen: true });
  return `Messages in the mailbox: ${folder.exists}${status ? `, unread: ${status.unseen ?? 0}` : ''}.`;
}

export async function listMail(inbox: Inbox, wanted: Wanted, timeZone: string): Promise<string> {
  const [summary, positions] = [await describeInbox(inbox), await findMessages(inbox, wanted, LISTED + 1)];
  if (!positions.length) return `${summary} None matches.`;
  const messages = (await inbox.imap.fetchAll(positions.slice(0, LISTED), FIELDS)).sort((a, b) => b.uid - a.uid);
  const bodies = await readBodies(inbox, messages, PREVIEW_SOURCE_CHARACTERS);
  return [
    `${summary} ${positions.length > LISTED ? `The latest ${LISTED} of more matches` : 'The matches'}, newest first:`,
    ...messages.map(
      (message, index) => `- ${headingOf(message, timeZone)} | ${oneLine(bodies[index] ?? '', PREVIEW_CHARACTERS)}`,
    ),
  ].join('\n');
}

export async function showMail(inbox: Inbox, id: number, timeZone: string): Promise<string> {
  const [message] = await inbox.imap.fetchAll(`${id}`, FIELDS, { uid: true });
  if (!message) return `There is no message with id ${id}.`;
  const [body = ''] = await readBodies(inbox, [message], FULL_CHARACTERS);
  const { to, cc, from, replyTo } = message.envelope ?? {};
  const details = Object.entries({
    To: people(to),
    Cc: people(cc),
    'Reply to': people(replyTo) === people(from) ? '' : people(replyTo),
    Attachments: oneLine(attachmentsOf(message.bodyStructure).join(', '), 500),
  }).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  return [headingOf(message, timeZone), ...details, '', body].join('\n');
}
