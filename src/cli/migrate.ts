import { Command } from 'commander';
import { readEnvironment } from '../settings/environment.ts';
import { examples, type JsonOption, report } from './terminal/output.ts';
import { withStages } from './terminal/with-stages.ts';

async function migrate(options: JsonOption): Promise<void> {
  const { migrateHome } = await import('../backup/migrate-home.ts');
  const migrated = await withStages((progress) => migrateHome(readEnvironment(process.env), progress));
  const rows = Object.values(migrated.rows).reduce((sum, count) => sum + count, 0);
  const lines = [
    `Copied ${rows.toLocaleString('en')} rows into ${migrated.to}, and compared each with its original.`,
    'From now on, start Beckon with this BECKON_DATABASE_URL.',
    `${migrated.from} is unchanged and no longer used. Delete it once you are content.`,
  ];
  report(options, migrated, lines.join('\n'));
}

export function migrateCommand(): Command {
  return new Command('migrate')
    .description("move this home's data from SQLite into an empty PostgreSQL database")
    .option('--json', 'print {"from", "to", "rows"}')
    .addHelpText(
      'after',
      examples(
        'BECKON_DATABASE_URL=postgres://beckon:password@db.internal/beckon beckon migrate   # stop the server first',
      ),
    )
    .action(migrate);
}
