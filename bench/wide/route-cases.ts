import { CUES } from './start-mind.ts';

export interface RouteCase {
  /** The kind of thing that it needs a new one of each time. */
  fresh?: string;
  /** The kind of thing that it makes, from that kind's recipe. */
  makes?: string;
  body?: unknown;
  /** Each of these query strings is timed. */
  queries?: string[];
}

const BOT = '/v1/dashboard/bots/{id}';
const SESSION = '/v1/dashboard/sessions/{sid}';
const text = { text: 'Can I return an item?' };
const waitingVisitor = { fresh: 'waiting visitor' };

/** How each route is called. A GET needs no entry, and a DELETE gets a fresh thing of the kind in its path. */
export const ROUTE_CASES: Record<string, RouteCase> = {
  'POST /api/sessions': {},
  'POST /api/sessions/{id}/resume': {},
  'PUT /api/sessions/{id}': { body: { name: 'The garden' } },
  'POST /api/sessions/{id}/messages': { body: text },
  'POST /api/models/retry': {},
  'PUT /api/settings': { body: { preferences: { PERSONALITY: 'genki' } } },
  'POST /api/settings/test': {},
  'POST /api/say': { body: { text: 'Hi.' } },
  'POST /api/mute': {},
  'POST /api/speech': { body: { text: 'The parcel has arrived.' } },
  'POST /api/transcribe': {},
  'POST /api/facts': { makes: 'facts' },
  'PUT /api/facts/{id}': { body: { fact: 'My locker is the blue one.' } },
  'GET /api/search': { queries: ['q=garden', 'q=what+did+Ann+say+about+the+roof'] },
  'POST /v1/dashboard/bots': { makes: 'bots' },
  [`PATCH ${BOT}`]: { body: { instructions: 'Be brief.' } },
  [`POST ${BOT}/try`]: { body: { messages: [{ role: 'visitor', ...text }] } },
  [`POST ${BOT}/knowledge`]: { makes: 'knowledge' },
  [`POST ${BOT}/knowledge/search`]: { body: { query: text.text } },
  [`POST ${BOT}/knowledge/{kid}/reindex`]: {},
  [`POST ${BOT}/actions`]: { makes: 'actions' },
  [`PATCH ${BOT}/actions/{aid}`]: { body: { description: 'Finds it.' } },
  [`GET ${BOT}/deliveries`]: { queries: ['', 'status=pending'] },
  [`POST ${BOT}/deliveries/{did}/retry`]: { fresh: 'deliveries' },
  [`POST ${BOT}/webhook/test`]: {},
  [`POST ${BOT}/webhook/secret`]: {},
  [`POST ${BOT}/triggers`]: { makes: 'triggers' },
  [`PATCH ${BOT}/triggers/{tid}`]: { body: { name: 'All orders' } },
  [`POST ${BOT}/triggers/{tid}/secret`]: { fresh: 'triggers' },
  [`POST ${BOT}/triggers/{tid}/test`]: {},
  [`GET ${BOT}/runs`]: { queries: ['', 'status=failed', 'limit=1000'] },
  [`POST ${BOT}/runs/{run_id}/retry`]: { fresh: 'failed run' },
  [`POST ${BOT}/runs/{run_id}/cancel`]: { fresh: 'approvals' },
  [`POST ${BOT}/builder/messages`]: { body: { text: CUES.createTrigger } },
  [`PUT ${BOT}/state`]: { body: { last_order: 4417 } },
  'POST /v1/dashboard/approvals/{id}': { fresh: 'approvals', body: { approve: false } },
  'POST /v1/dashboard/reminders': { makes: 'reminders' },
  'POST /v1/dashboard/keys': { makes: 'keys' },
  'POST /v1/dashboard/notifications/read': {},
  'POST /v1/dashboard/notifications/{id}/read': {},
  'GET /v1/dashboard/sessions': { queries: ['', 'status=escalated'] },
  [`POST ${SESSION}/messages`]: { ...waitingVisitor, body: text },
  [`POST ${SESSION}/takeover`]: waitingVisitor,
  [`POST ${SESSION}/resolve`]: waitingVisitor,
  [`POST ${SESSION}/read`]: {},
  'POST /v1/hooks/{tid}': { body: '{"order": 4417}' },
  'POST /v1/bots/{id}/sessions': {},
  'POST /v1/sessions/{sid}/messages': { body: text },
  'POST /v1/sessions/{sid}/escalate': { fresh: 'sessions' },
  'POST /v1/sessions/{sid}/read': {},
};

/** Routes that are not timed, by the reason. */
export const UNTIMED_ROUTES: Record<string, string[]> = {
  'They wait for a person, or answer a question that is open': [
    'POST /api/ask',
    'POST /api/sessions/{id}/confirmations/{request_id}',
    `POST ${BOT}/triggers/{tid}/secret/reveal`,
  ],
  "They need another's service, whose time it would be": [
    'POST /api/composio/connect',
    'DELETE /api/composio/toolkits/{slug}',
    'POST /v1/dashboard/connections/{service}/test',
    'POST /v1/dashboard/mcp-servers',
    'DELETE /v1/dashboard/mcp-servers/{name}',
    'PATCH /v1/dashboard/connected-tools/{name}',
    'POST /v1/sessions/{sid}/email',
  ],
  "It needs Yumii's folder, whose size decides its time": ['POST /api/import/yumii'],
};
