import { Command, Option } from 'commander';
import { collect } from './collect.ts';
import { examples } from './terminal/output.ts';
import type { SignalOptions } from './webhooks/send-signal.ts';

export function signalCommand(): Command {
  return new Command('signal')
    .description('sign a signal and send it to a trigger')
    .argument('<trigger>', "its address, or the id of one of this home's triggers")
    .argument('[body]', 'sent byte for byte (default: standard input)')
    .option('-f, --file <path>', 'take the body from a file')
    .addOption(new Option('-s, --secret <secret>', "the trigger's secret").env('BECKON_SIGNAL_SECRET'))
    .addOption(
      new Option('--scheme <name>', "the trigger's signature_scheme")
        .choices(['hook', 'github', 'stripe', 'standard'])
        .default('hook'),
    )
    .option('--id <id>', 'the webhook-id of the standard scheme (default: a random one)')
    .option('-H, --header <"Name: value">', 'one more header; may be repeated', collect)
    .option('--dry-run', 'print the headers and send nothing')
    .option('--json', 'print {"http_status", "run_id", "status", "answer" or "detail"}')
    .addHelpText(
      'after',
      examples(
        'export BECKON_SIGNAL_SECRET=…',
        `beckon signal trg_… '{"order": 4417}'`,
        'beckon signal https://beckon.example/v1/hooks/trg_… --scheme github --file push.json',
        'df -h | beckon signal trg_… -H "Content-Type: text/plain"',
      ),
    )
    .action(async (trigger: string, body: string | undefined, options: SignalOptions) =>
      (await import('./webhooks/send-signal.ts')).sendSignal(trigger, body, options),
    );
}
