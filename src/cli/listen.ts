import { Command, InvalidArgumentError, Option } from 'commander';
import { parsePort } from '../settings/parse-port.ts';
import { examples } from './terminal/output.ts';
import type { ListenOptions } from './webhooks/receive-events.ts';

function port(value: string): number {
  const number = parsePort(value);
  if (number !== undefined) return number;
  throw new InvalidArgumentError('It must be a number from 0 to 65535.');
}

export function listenCommand(): Command {
  return new Command('listen')
    .description('receive, verify and print operator events')
    .option('-p, --port <port>', 'the port to listen on', port, 8200)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(
      new Option('-s, --secret <secret>', "a bot's webhook secret (default: those of this home's running server)").env(
        'BECKON_WEBHOOK_SECRET',
      ),
    )
    .option('--json', 'print each event as a line of JSON')
    .addHelpText(
      'after',
      examples('BECKON_PRIVATE_TARGETS=127.0.0.1:8200 beckon', 'beckon listen', 'beckon listen --json | jq .event'),
    )
    .action(async (options: ListenOptions) => (await import('./webhooks/receive-events.ts')).receiveEvents(options));
}
