import { Command } from 'commander';
import type { ImportReport } from '../protocol/import.ts';
import { type JsonOption, report } from './terminal/output.ts';

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

function describe({ settings, chats, messages, facts, skipped }: ImportReport): string {
  const amounts = `${counted(chats, 'chat')}, ${counted(messages, 'message')}, ${counted(facts, 'fact')}`;
  return [
    settings.length + chats + messages + facts
      ? `Imported ${amounts} and ${counted(settings.length, 'setting')}.`
      : 'There was nothing new to import.',
    ...(settings.length ? [`Settings: ${settings.join(', ')}`] : []),
    ...skipped.map(({ what, why }) => `Skipped ${what}: ${why}`),
  ].join('\n');
}

export function importCommand(): Command {
  const command = new Command('import').description('bring over what another program holds');
  command
    .command('yumii')
    .description("copy Yumii's settings, keys, chats and facts; it only reads, and is safe to repeat")
    .argument('[dir]', "Yumii's folder (default: ~/.yumii)")
    .option('--json', 'print the report as JSON')
    .action(async (dir: string | undefined, options: JsonOption) => {
      const { importIntoHome } = await import('../import/import-into-home.ts');
      const imported = await importIntoHome(process.env, dir);
      report(options, imported, describe(imported));
    });
  return command;
}
