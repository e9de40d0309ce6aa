import { MAX_JSON_DEPTH } from '../../protocol/is-too-deep.ts';
import { hideSecrets } from '../actions/hide-secrets.ts';
import { credentialsOf } from './credentials-of.ts';
import type { McpEntry } from './mcp-entry.ts';

const MIN_SECRET_LENGTH = 6;
const MAX_LENGTH = 300;

function secretsOf(entry: McpEntry): string[] {
  if ('command' in entry) return [...Object.values(entry.env), ...entry.args.filter((arg) => !/^[/.~]/.test(arg))];
  const { pathname, searchParams } = new URL(entry.url);
  const headers = Object.values(entry.headers ?? {}).flatMap((value) => value.split(' '));
  return [...headers, ...searchParams.values(), ...pathname.split('/')];
}

function reasonOf(error: unknown, entry: McpEntry, output: string): string {
  const { status, code, cause, message } = error as NodeJS.ErrnoException & { status?: number };
  if (status === 401 || status === 403) return `It refused access (HTTP ${status}). Check its Authorization header.`;
  if (status) return `It answered with HTTP ${status}.`;
  if (/call stack size/.test(message)) return `It sent JSON that is nested over the limit of ${MAX_JSON_DEPTH} levels.`;
  if (code === 'REQUEST_TIMEOUT') return 'It did not answer in time.';
  if ('command' in entry && code === 'ENOENT') return `There is no program "${entry.command}", or no such "cwd".`;
  if (code === 'CONNECTION_CLOSED') {
    const lines = output.trim().split('\n');
    const last = lines.findLast((line) => /error\b.*:/i.test(line)) ?? lines.at(-1);
    return last ? `It stopped, saying: ${last}` : 'It stopped.';
  }
  if (typeof code === 'string' && /^E[A-Z]+$/.test(code)) return `It could not be reached (${code}).`;
  return cause instanceof Error ? reasonOf(cause, entry, output) : message;
}

/** What went wrong with a server, without the secrets in its entry. `output` is the end of a program's stderr. */
export function explainMcpFailure(error: unknown, entry: McpEntry, output: string): Error {
  const secrets = secretsOf(entry).filter(({ length }) => length >= MIN_SECRET_LENGTH);
  const whole = secrets.reduce((text, secret) => text.replaceAll(secret, '…'), reasonOf(error, entry, output));
  const reason = hideSecrets(whole, credentialsOf(entry), false);
  return new Error(reason.replace(/\s+/g, ' ').slice(0, MAX_LENGTH));
}
