import type { Identity, RemoteTool } from './source.ts';
import { spaced } from './spaced.ts';

/**
 * - `read`: only reads the owner's mail or calendar, as the built-in tools do, and so needs no approval.
 * - `personal`: may show something of them, and so is never public.
 * - `other`: the owner decides.
 */
export type Privacy = 'read' | 'personal' | 'other';

/** The verb must stand where these toolkits put it: `CALENDAR_LIST_UPDATE` is no read. */
const PLAIN_READ = /^(GMAIL|GOOGLECALENDAR)_((FETCH|GET|LIST|SEARCH|FIND)_\w+|\w+_(LIST|GET)|FREE_BUSY_QUERY)$/;
const READS = /\b(fetch|get|list|search|find|read|query)\b/;
const WRITES = /\b(and|or|send|create|add|insert|update|patch|modify|move|delete|remove|clear)\b/;
/** Composio's own toolkit can run any other's tools. */
const PERSONAL = /mail|inbox|imap|jmap|outlook|calend|caldav|\b(gcal|ical|agenda|composio)\b/i;
const MERE_ADDRESS = /\b(by|with|from|for) e-?mail\b|\b(e-?mail|mailing) address(es)?\b/gi;
const ONLY_WRITES = /\b(send|create|book)\b/;
const QUOTES = /\b(forward|reply|draft)/;

/** Judged by its names and description. What an MCP server says of itself can forbid, but never spare an approval. */
export function privacyOf(
  source: Pick<Identity, 'kind' | 'name'>,
  tool: Pick<RemoteTool, 'name' | 'description'>,
): Privacy {
  const name = spaced(tool.name).replace(MERE_ADDRESS, '');
  if (source.kind === 'composio' && PLAIN_READ.test(tool.name) && !WRITES.test(name)) return 'read';
  const touches = PERSONAL.test(`${spaced(source.name)} ${name} ${tool.description.replace(MERE_ADDRESS, '')}`);
  return touches && (READS.test(name) || QUOTES.test(name) || !ONLY_WRITES.test(name)) ? 'personal' : 'other';
}
