import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import { nameStamp } from '../backup/archive.ts';
import { readEnvironment } from '../settings/environment.ts';
import { examples, type JsonOption, report, sizeText } from './terminal/output.ts';
import { withStages } from './terminal/with-stages.ts';

async function backup(place: string, options: JsonOption & { force?: boolean }): Promise<void> {
  const { writeBackup } = await import('../backup/write-backup.ts');
  const isFolder = /[/\\]$/.test(place) || statSync(place, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(isFolder ? join(place, `beckon-${nameStamp()}.tar.gz`) : place);
  const bytes = await withStages((progress) =>
    writeBackup(readEnvironment(process.env), file, options.force === true, progress),
  );
  report(options, { file, bytes }, `Saved ${file} (${sizeText(bytes)}). It holds your keys, so keep it private.`);
}

export function backupCommand(): Command {
  return new Command('backup')
    .description('save settings, keys, personalities and the database in one file')
    .argument('[place]', 'a file, or a folder for one named after the time', '.')
    .option('--force', 'replace a file of that name')
    .option('--json', 'print {"file", "bytes"}')
    .addHelpText(
      'after',
      examples('beckon backup ~/Backups     # the server may be running', 'beckon backup latest.tar.gz --force'),
    )
    .action(backup);
}
