import { unescape as unescapeQuery } from 'node:querystring';
import type Sqlite from 'better-sqlite3';
import { CREDENTIALS, type SettingKey } from '../settings/keys.ts';
import type { Settings } from '../settings/settings.ts';

/** Hiding anything shorter would spoil ordinary words. */
const SHORTEST = 8;
/** A key is stored only as a hash, so it is known by its shape. So are the secrets of things since deleted. */
const MADE_BY_BECKON = String.raw`(?:bk|whsec|vsec|vtok)_[\da-f]{48}`;

const STORED = `
  select secret from triggers union select old_secret from triggers
  union select fields ->> 'handoff_webhook_secret' from bots union select fields ->> 'visitor_secret' from bots
  union select header.value from actions, json_each(actions.fields, '$.secret_headers') as header`;

/** A secret, and those inside it: an address's password, and the token after "Bearer". */
function spellingsOf(secret: string): string[] {
  const password = URL.parse(secret)?.password ?? '';
  return [secret, password, unescapeQuery(password), secret.split(' ').at(-1) as string];
}

function mcpSecrets(settings: Settings): unknown[] {
  const servers = Object.values(settings.section('MCP_SERVERS') ?? {});
  return servers.flatMap((server) => Object.values({ ...server?.env, ...server?.headers }));
}

/** Takes the home's secrets out of a text, since one may have been pasted into a chat or echoed in a signal. */
export function secretHider(sqlite: Sqlite.Database, settings: Settings): (text: string) => string {
  const credentials = (Object.keys(CREDENTIALS) as SettingKey[]).map((key) => settings.get(key));
  const shape = new RegExp(`^${MADE_BY_BECKON}$`);
  const literals = [...sqlite.prepare(STORED).pluck().all(), ...credentials, ...mcpSecrets(settings)]
    .filter((secret) => typeof secret === 'string')
    .flatMap(spellingsOf)
    .filter((secret) => secret.length >= SHORTEST && !shape.test(secret))
    .sort((a, b) => b.length - a.length)
    .map((secret) => secret.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp([...new Set(literals), MADE_BY_BECKON].join('|'), 'g');
  return (text) => text.replace(pattern, '[hidden]');
}
