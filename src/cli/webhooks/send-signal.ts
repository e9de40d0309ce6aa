import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { signSignal } from '../../client/sign-signal.ts';
import { MAX_SIGNAL_BYTES, type SignatureScheme } from '../../protocol/triggers.ts';
import { ExitError } from '../exit-error.ts';
import { readBytes } from '../terminal/input.ts';
import { type JsonOption, report } from '../terminal/output.ts';

export interface SignalOptions extends JsonOption {
  file?: string;
  secret?: string;
  scheme: SignatureScheme;
  id?: string;
  header?: string[];
  dryRun?: boolean;
}

/** A "wait" trigger may queue for a minute and work for ten, which is longer than `fetch` waits. */
const PATIENCE_MS = 12 * 60_000;
const MAX_REPLY_BYTES = 16 * 1024 * 1024;

async function addressOf(trigger: string): Promise<URL> {
  const url = URL.parse(trigger);
  if (url && ['http:', 'https:'].includes(url.protocol)) return url;
  if (!/^trg_[\w-]+$/.test(trigger)) throw new ExitError('usage', "Give the trigger's address, or its id: trg_…");
  const { addresses } = (await import('../home/open-home.ts')).openHome();
  if (addresses?.public) return new URL(`${addresses.public}/v1/hooks/${trigger}`);
  throw new ExitError(
    'notRunning',
    'This home has no public listener running. Start "beckon", or give the whole address.',
  );
}

async function bodyOf(given: string | undefined, file: string | undefined): Promise<Buffer> {
  if (given !== undefined && file !== undefined) throw new ExitError('usage', 'Give a body or --file, not both.');
  if (file !== undefined) return readBytes(createReadStream(file), MAX_SIGNAL_BYTES);
  if (given !== undefined && given !== '-') return Buffer.from(given);
  if (given === undefined && process.stdin.isTTY) {
    throw new ExitError('usage', 'Give the body as an argument, with --file, or through a pipe.');
  }
  return readBytes(process.stdin, MAX_SIGNAL_BYTES);
}

function headersOf(body: Buffer, secret: string, { scheme, id, header = [] }: SignalOptions): Record<string, string> {
  const extra = header.map((line) => {
    const [, name, value] = /^([\w!#$%&'*+.^`|~-]+):\s*([ -~]*)$/.exec(line) ?? [];
    if (name) return [name.toLowerCase(), value];
    throw new ExitError('usage', 'Write a header as "Name: value", in ASCII.');
  });
  try {
    return {
      'content-type': 'application/json',
      ...Object.fromEntries(extra),
      ...signSignal(body, secret, { scheme, id }),
    };
  } catch (error) {
    throw new ExitError('usage', (error as Error).message);
  }
}

async function post(url: URL, headers: Record<string, string>, body: Buffer): Promise<[IncomingMessage, string]> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  const sent = request(url, { method: 'POST', headers, signal: AbortSignal.timeout(PATIENCE_MS) }).end(body);
  try {
    const [response] = await once(sent, 'response');
    return [response, (await readBytes(response, MAX_REPLY_BYTES)).toString()];
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ECONNREFUSED') throw new ExitError('notRunning', `Nothing is listening at ${url.origin}.`);
    throw new ExitError('failed', `No answer came from ${url.origin}: ${message || code}.`);
  }
}

/** A proxy's own page is not JSON. */
function parseReply(text: string): { status?: string; answer?: string; detail?: string } {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

export async function sendSignal(trigger: string, given: string | undefined, options: SignalOptions): Promise<void> {
  if (!options.secret)
    throw new ExitError('usage', "Give the trigger's secret in BECKON_SIGNAL_SECRET or with --secret.");
  const body = await bodyOf(given, options.file);
  const headers = headersOf(body, options.secret, options);
  if (options.dryRun) {
    return report(
      options,
      headers,
      Object.entries(headers)
        .map((pair) => pair.join(': '))
        .join('\n'),
    );
  }
  const [response, text] = await post(await addressOf(trigger), headers, body);
  const reply = parseReply(text);
  const run_id = response.headers['x-run-id'];
  const result = { http_status: response.statusCode, run_id, ...reply };
  if (reply.status === 'accepted') return report(options, result, `Accepted as ${run_id}.`);
  if (reply.status === 'done') return report(options, result, String(reply.answer));
  report(options, result);
  const why = reply.status === 'failed' ? `The run ${run_id} failed. The dashboard shows why.` : reply.detail;
  throw new ExitError(
    'failed',
    `${response.statusCode}: ${why ?? "That is not a trigger's answer. Check the address."}`,
  );
}
