import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { allItems } from '../../client/all-items.ts';
import { verifyWebhook } from '../../client/verify-webhook.ts';
import type { WebhookEvent } from '../../client/webhook-event.ts';
import { ExitError } from '../exit-error.ts';
import { openHome } from '../home/open-home.ts';
import { readBytes } from '../terminal/input.ts';
import { type JsonOption, report, tell } from '../terminal/output.ts';

export interface ListenOptions extends JsonOption {
  port: number;
  host: string;
  secret?: string;
}

const MAX_EVENT_BYTES = 16 * 1024 * 1024;

/** Every line of a field is indented, so that a visitor's words cannot pass for another event. */
function describe({ event, at, ...fields }: WebhookEvent): string {
  const lines = Object.entries(fields).map(([name, value]) => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return `  ${name}: ${text.replaceAll('\n', '\n    ')}`;
  });
  return [`${new Date(at).toLocaleTimeString()}  ${event}`, ...lines].join('\n');
}

/** Read anew for each event, since the server must often be restarted before it may call this address. */
async function secretsOfHome(): Promise<string[]> {
  const bots = await Array.fromAsync(allItems(openHome().requireServer().bots.list));
  return bots.map((bot) => bot.handoff_webhook_secret);
}

/** Serves until the command is interrupted. */
export async function receiveEvents(options: ListenOptions): Promise<void> {
  const { host, secret } = options;

  async function receive(request: IncomingMessage): Promise<number> {
    if (request.method !== 'POST') return 405;
    const body = await readBytes(request, MAX_EVENT_BYTES);
    const secrets = secret ? [secret] : await secretsOfHome();
    if (!secrets.some((candidate) => verifyWebhook(body, request.headers, candidate))) {
      tell('Refused a request whose signature is missing, wrong or over five minutes old. Check --secret.');
      return 401;
    }
    const event: WebhookEvent = JSON.parse(body.toString());
    report(options, event, describe(event));
    return 200;
  }

  const server = createServer(async (request, response) => {
    const status = await receive(request).catch((error: Error) => {
      tell(`Could not take an event. ${error.message}`);
      return 503;
    });
    response.writeHead(status).end();
  });
  await once(server.listen(options.port, host), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw error.code === 'EADDRINUSE'
      ? new ExitError('failed', `Port ${options.port} is taken. Choose another with --port.`)
      : error;
  });
  const name = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  const target = `${name.includes(':') ? `[${name}]` : name}:${(server.address() as AddressInfo).port}`;
  tell(`Listening at http://${target}  (Ctrl-C stops it)`);
  tell(`Beckon calls no private address unless it is started with BECKON_PRIVATE_TARGETS=${target}`);
  tell("Then make this address a bot's handoff_webhook_url, or a trigger's result_url.");
  await once(server, 'close');
}
