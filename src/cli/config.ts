import { Command } from 'commander';
import type { Config, Setting } from './home/open-config.ts';
import { readValue } from './terminal/input.ts';
import { examples, type JsonOption, report, table } from './terminal/output.ts';

const open = async (): Promise<Config> => (await import('./home/open-config.ts')).openConfig();

const sentence = ({ key, value }: Setting): string => (value ? `${key} is ${value}` : `${key} is not set.`);

async function list(options: JsonOption): Promise<void> {
  const settings = await (await open()).list();
  const note = ({ key, locked, choices = [] }: Setting): string => {
    if (locked) return `fixed by BECKON_${key}`;
    const all = choices.join(' | ');
    return all.length > 70 ? `${choices.length} choices` : all;
  };
  report(options, settings, table(settings.map((setting) => [setting.key, setting.value || '-', note(setting)])));
}

async function get(key: string, options: JsonOption): Promise<void> {
  const setting = await (await open()).find(key);
  report(options, setting, setting.value);
}

async function set(key: string, given: string | undefined, options: JsonOption): Promise<void> {
  const config = await open();
  const setting = await config.find(key);
  const value = given === undefined || given === '-' ? await readValue(setting.key, setting.secret) : given;
  const saved = await config.set(setting, value);
  report(options, saved, sentence(saved));
}

async function unset(key: string, options: JsonOption): Promise<void> {
  const config = await open();
  const saved = await config.unset(await config.find(key));
  report(options, saved, sentence(saved));
}

export function configCommand(): Command {
  const config = new Command('config')
    .description('show and change settings; a running server follows at once')
    .addHelpText(
      'after',
      examples(
        'beckon config set LLM_PROVIDER Groq',
        'beckon config set GROQ_API_KEY        # asks, and does not show what you type',
        'pass groq | beckon config set GROQ_API_KEY',
        'beckon config get PIPER_VOICE --json  # with its choices',
      ),
    );
  config.command('list', { isDefault: true }).description('show every setting, with secrets masked').action(list);
  config.command('get').description('show one setting; a secret is masked').argument('<key>').action(get);
  config
    .command('set')
    .description('change a setting')
    .argument('<key>')
    .argument('[value]', "left out, it is read from standard input and stays out of the shell's history")
    .action(set);
  config.command('unset').description('bring back the default, or remove a secret').argument('<key>').action(unset);
  for (const command of config.commands) command.option('--json', 'print the result as JSON');
  return config;
}
