import { isUtf8 } from 'node:buffer';
import type Sqlite from 'better-sqlite3';
import { sourceOf } from '../knowledge/document-table.ts';
import { fromEntry } from '../knowledge/passage-entry.ts';

type Row = Record<string, unknown>;

const parsed = (json: unknown): unknown => (typeof json === 'string' ? JSON.parse(json) : undefined);

/** The path or query of an address is often its password. */
const siteOf = (address: unknown): string | null => URL.parse(String(address))?.origin ?? null;

function withoutQuery(row: Row): Row {
  const url = URL.parse(String(row.url));
  return { ...row, url: url && url.origin + url.pathname };
}

/** Replaces a row's `fields` with only the named ones, so that a field that is added later cannot leak. */
function withFields({ fields, ...row }: Row, names: string, addresses = ''): Row {
  const all = parsed(fields) as Row;
  for (const name of names.split(' ')) row[name] = all[name];
  for (const name of addresses.split(' ').filter(Boolean)) row[name.replace('url', 'site')] = siteOf(all[name]);
  return row;
}

const bodyOf = (body: unknown): Row => {
  if (!Buffer.isBuffer(body)) return { body: null };
  return isUtf8(body) ? { body: body.toString() } : { body_base64: body.toString('base64') };
};

/** What the database holds of the owner's, with each list as an iterator. No column with a secret is read into it. */
export function exportedData(sqlite: Sqlite.Database, onRow: () => void): Row {
  function rows(query: string, shape = (row: Row): Row => row): (...parameters: unknown[]) => Iterable<Row> {
    const statement = sqlite.prepare<unknown[], Row>(query);
    return function* (...parameters) {
      for (const row of statement.iterate(...parameters)) {
        onRow();
        yield shape(row);
      }
    };
  }
  const ofBot = (columns: string, table: string, shape?: (row: Row) => Row): ReturnType<typeof rows> =>
    rows(`select id, created_at, ${columns} from ${table} where bot_id = ? order by seq`, shape);

  const messages = rows(
    'select created_at, role, text, call from messages where session_id = ? order by id',
    (row) => ({ ...row, call: parsed(row.call) }),
  );
  const steps = rows('select step from run_steps where run_id = ? order by position', (row) => parsed(row.step) as Row);
  const visitorMessages = rows(
    'select at, role, operator, text from visitor_messages where session_id = ? order by seq',
  );
  const passages = rows(
    `select key, text from search_entries
      where collection = (select id from search_collections where name = 'knowledge/' || ?) and source = ? order by id`,
    ({ key, text }) => withoutQuery({ ...fromEntry({ key: String(key), text: String(text) }) }),
  );

  const triggers = ofBot('paused_reason, fields', 'triggers', (row) =>
    withFields(
      row,
      'name task response_mode enabled tools parallel schedule signature_scheme dedupe_header',
      'result_url',
    ),
  );
  const actions = ofBot('name, fields', 'actions', (row) =>
    withFields(row, 'description method parameters visitor_parameters', 'url'),
  );
  const knowledge = rows(
    `select id, created_at, bot_id, kind, live, fields from knowledge_documents
      where bot_id = ? and status not in ('receiving', 'deleting') order by seq`,
    ({ bot_id, live, ...row }) => ({
      ...withoutQuery(withFields(row, 'title url')),
      passages: passages(bot_id, sourceOf(String(row.id), Number(live ?? -1))),
    }),
  );
  // A deleted bot's runs are erased in the background, so some may still be there.
  const runs = rows(
    `select id, created_at, finished_at, bot_id, trigger_id, stage as status, task, body, answer, error from runs
      where bot_id in (select id from bots) order by seq`,
    ({ body, ...row }) => ({
      ...row,
      status: ['behind', 'ready'].includes(String(row.status)) ? 'queued' : row.status,
      ...bodyOf(body),
      steps: [...steps(row.id)],
    }),
  );
  const bots = rows(
    `select id, created_at, companion, fields, (select json from bot_state where bot_id = bots.id) as state
      from bots order by seq`,
    (row) => ({
      ...withFields(row, 'name instructions public_chat allowed_origins visitor_tools', 'handoff_webhook_url'),
      companion: row.companion === 1,
      state: parsed(row.state) ?? {},
      triggers: triggers(row.id),
      actions: actions(row.id),
      knowledge: knowledge(row.id),
    }),
  );

  return {
    facts: rows('select id, created_at, category, fact from facts order by seq')(),
    chats: rows('select id, created_at, last_active_at, name from sessions order by created_at', (row) => ({
      ...row,
      messages: messages(row.id),
    }))(),
    reminders: rows('select id, created_at, text, schedule from reminders order by seq', (row) => ({
      ...row,
      schedule: parsed(row.schedule),
    }))(),
    notifications: rows('select id, created_at, kind, text from notifications order by seq')(),
    bots: bots(),
    runs: runs(),
    conversations: rows(
      'select id, created_at, bot_id, status, assignee, visitor, email from visitor_sessions order by seq',
      (row) => ({ ...row, visitor: parsed(row.visitor) ?? null, messages: visitorMessages(row.id) }),
    )(),
  };
}
