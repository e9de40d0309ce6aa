import { Command } from 'commander';
import { readEnvironment } from '../settings/environment.ts';
import { examples, type JsonOption, report } from './terminal/output.ts';
import { withStages } from './terminal/with-stages.ts';

async function restore(file: string, options: JsonOption): Promise<void> {
  const { restoreBackup } = await import('../backup/restore-backup.ts');
  const environment = readEnvironment(process.env);
  const restored = await withStages((progress) => restoreBackup(environment, file, progress));
  const kept = restored.kept_in ? `\nWhat it replaced is in ${restored.kept_in}` : '';
  report(
    options,
    restored,
    `Restored the backup of ${new Date(restored.created_at).toLocaleString()} into ${environment.home}${environment.databaseUrl ? ' and PostgreSQL' : ''}${kept}`,
  );
}

export function restoreCommand(): Command {
  return new Command('restore')
    .description('bring back a backup, and keep what it replaces')
    .argument('<file>', 'made by "beckon backup"; stop the server first')
    .option('--json', 'print {"created_at", "kept_in"}')
    .addHelpText(
      'after',
      examples(
        'beckon restore latest.tar.gz',
        'BECKON_HOME=~/trial beckon restore latest.tar.gz   # into another home',
      ),
    )
    .action(restore);
}
