import { Command } from 'commander';
import { examples, type JsonOption } from './terminal/output.ts';

const run =
  (name: 'listModels' | 'downloadModels' | 'removeModels') =>
  async (options: JsonOption): Promise<void> =>
    (await import('./models/manage-models.ts'))[name](options);

export function modelsCommand(): Command {
  const models = new Command('models')
    .description('list, download and remove the models on this machine')
    .addHelpText(
      'after',
      examples('beckon models', 'beckon models download     # before going offline', 'beckon models remove --yes'),
    );
  models.command('list', { isDefault: true }).description('show each with its size and use').action(run('listModels'));
  models
    .command('download')
    .description('fetch all that the settings need')
    .option('--no-voice', 'leave out the speech models, for a server')
    .action(run('downloadModels'));
  models
    .command('remove')
    .description('remove what Beckon fetched and the settings no longer use')
    .option('-y, --yes', 'do not ask first')
    .action(run('removeModels'));
  for (const command of models.commands) command.option('--json', 'print the result as JSON');
  return models;
}
