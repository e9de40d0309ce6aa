import { Command, Option } from 'commander';
import type { ApiKey } from '../protocol/keys.ts';
import type { Keys } from './home/with-keys.ts';
import { examples, type JsonOption, report, table, tell } from './terminal/output.ts';

const withKeys = async <Result>(work: (keys: Keys) => Promise<Result>): Promise<Result> =>
  (await import('./home/with-keys.ts')).withKeys(work);

async function list(options: JsonOption): Promise<void> {
  const { allItems } = await import('../client/all-items.ts');
  const all = await withKeys((keys) => Array.fromAsync(allItems((page) => keys.list(page))));
  const rows = all.map(({ id, role, created_at, name }) => [id, role, created_at.slice(0, 10), name]);
  report(options, all, table(rows) || 'There are no keys. Make one with "beckon keys create NAME".');
}

async function create(name: string, options: JsonOption & Pick<ApiKey, 'role'>): Promise<void> {
  const created = await withKeys((keys) => keys.create({ name, role: options.role }));
  if (!options.json) tell(`Made the ${created.role} key ${created.id}. It is shown only this once:`);
  report(options, created, created.key);
}

async function revoke(id: string, options: JsonOption): Promise<void> {
  report(options, await withKeys((keys) => keys.delete(id)), `Revoked ${id}.`);
}

export function keysCommand(): Command {
  const keys = new Command('keys')
    .description('manage the keys of the public listener')
    .addHelpText(
      'after',
      examples('beckon keys create Olena', 'KEY=$(beckon keys create deploy --role admin)', 'beckon keys revoke key_…'),
    );
  keys.command('list', { isDefault: true }).description('show the keys by name').action(list);
  keys
    .command('create')
    .description('make a key, and show it once')
    .argument('<name>', "whose it is; visitors see an operator's")
    .addOption(
      new Option('--role <role>', "an operator reaches only visitors' conversations, and metrics only /metrics")
        .choices(['operator', 'admin', 'metrics'])
        .default('operator'),
    )
    .action(create);
  keys.command('revoke').description('stop a key from working').argument('<id>').action(revoke);
  for (const command of keys.commands) command.option('--json', 'print the result as JSON');
  return keys;
}
