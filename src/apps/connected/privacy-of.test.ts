import { expect, test } from 'vitest';
import { privacyOf } from './privacy-of.ts';

test.each([
  ['composio', 'GMAIL', 'GMAIL_FETCH_EMAILS', '', 'read'],
  ['composio', 'GOOGLECALENDAR', 'GOOGLECALENDAR_EVENTS_LIST', '', 'read'],
  ['composio', 'GOOGLECALENDAR', 'GOOGLECALENDAR_CALENDAR_LIST_UPDATE', '', 'personal'],
  ['composio', 'GOOGLECALENDAR', 'GOOGLECALENDAR_ACL_LIST_REVOKE', '', 'personal'],
  ['composio', 'GOOGLECALENDAR', 'GOOGLECALENDAR_CREATE_EVENT', '', 'other'],
  ['composio', 'GMAIL', 'GMAIL_SEND_EMAIL', '', 'other'],
  ['composio', 'GMAIL', 'GMAIL_FORWARD_MESSAGE', '', 'personal'],
  ['composio', 'GMAIL', 'GMAIL_SEND_DRAFT', '', 'personal'],
  ['composio', 'OUTLOOK', 'OUTLOOK_LIST_MESSAGES', '', 'personal'],
  ['composio', 'CALENDLY', 'CALENDLY_LIST_EVENTS', '', 'personal'],
  ['composio', 'COMPOSIO', 'COMPOSIO_EXECUTE_TOOL', '', 'personal'],
  ['stdio', 'GMAIL', 'GMAIL_FETCH_EMAILS', '', 'personal'],
  ['http', 'work', 'listEvents', "Lists the events in the user's calendar.", 'personal'],
  ['http', 'work', 'latest', 'Reads the newest email.', 'personal'],
  ['http', 'work', 'lookup', 'Returns the subject and body of an email.', 'personal'],
  ['http', 'shop', 'find_order_by_email', "Finds an order by the customer's email address.", 'other'],
])('%s %s %s is judged', (kind, source, name, description, privacy) => {
  expect(privacyOf({ kind, name: source }, { name, description })).toBe(privacy);
});
