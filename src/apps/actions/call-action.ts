import { AddressRefused } from '../../net/address-guard.ts';
import type { GuardedHttp } from '../../net/guarded-http.ts';
import { readBody } from '../../net/read-body.ts';
import type { ActionFields } from '../../protocol/actions.ts';
import { explainStatus } from '../explain-status.ts';
import { withinTime } from '../within-time.ts';
import { hideSecrets } from './hide-secrets.ts';
import { asText, urlTemplate } from './url-template.ts';

const TIME_LIMIT_MS = 25_000;
const MAX_REPLY_BYTES = 64 * 1024;
const MAX_ERROR_CHARACTERS = 500;

function requestOf({ method, url }: ActionFields, values: Record<string, unknown>): { url: URL; body?: string } {
  const { inPath, inQuery, queryKeys, fill } = urlTemplate(url);
  const filled = new URL(fill(values));
  const rest = Object.entries(values).filter(([name]) => ![...inPath, ...inQuery].includes(name));
  const free = rest.filter(([name]) => !queryKeys.includes(name));
  if (method !== 'GET' && method !== 'DELETE') return { url: filled, body: JSON.stringify(Object.fromEntries(free)) };
  const pairs = free.flatMap(([name, value]) =>
    [value ?? []].flat().map((item): [string, string] => [name, asText(item)]),
  );
  filled.search = [filled.search.slice(1), `${new URLSearchParams(pairs)}`].filter(Boolean).join('&');
  return { url: filled };
}

/** Makes the call once, and returns what the model may read of the reply. It follows no redirect. */
export function callAction(http: GuardedHttp, action: ActionFields, values: Record<string, unknown>): Promise<string> {
  const { url, body } = requestOf(action, values);
  const secrets = Object.entries(action.secret_headers).map(([name, value]) => [name.toLowerCase(), value]);
  const headers = {
    accept: 'application/json, */*;q=0.5',
    ...(body && { 'content-type': 'application/json' }),
    ...Object.fromEntries(secrets),
  };
  const doubt = action.method === 'GET' ? '' : ', and may or may not have acted';

  // In words of our own, since a visitor must not learn the service's address.
  function explain(error: Error): never {
    if (error instanceof AddressRefused) throw new Error('Its address is private, and not in BECKON_PRIVATE_TARGETS.');
    const neverBegan = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|CONNECT_TIMEOUT|CERT/.exec(error.message);
    throw new Error(
      neverBegan ? `The service could not be reached (${neverBegan}).` : `The service broke off${doubt}.`,
    );
  }

  return withinTime(TIME_LIMIT_MS, `The service did not answer in time${doubt}.`, async (signal) => {
    const response = await http.fetch(url.href, { method: action.method, headers, body, signal }).catch(explain);
    // The status alone says whether it acted, so a body that breaks off must not turn a success into a failure.
    const reply = await readBody(response, MAX_REPLY_BYTES).catch(() => undefined);
    const text =
      !reply || reply.bytes.includes(0)
        ? '[Its reply could not be read as text.]'
        : hideSecrets(reply.bytes.toString(), Object.values(action.secret_headers), reply.cut).trim();
    if (response.ok) return `HTTP ${response.status}\n${text}`.trim();
    const isPage = response.headers.get('content-type')?.includes('html');
    const said = text && !isPage ? ` It said: ${text.slice(0, MAX_ERROR_CHARACTERS)}` : '';
    throw new Error(explainStatus('The service', response.status) + said);
  });
}
