import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { loadEnvFile } from '../settings/env-file.ts';
import { readEnvironment } from '../settings/environment.ts';
import { EXIT, ExitError } from './exit-error.ts';
import { explainFailure } from './explain-failure.ts';

const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

const CLOSING_HELP = `
With no command it serves. "beckon COMMAND --help" has examples.
Commands work on the home in BECKON_HOME, which is ~/.beckon unless it is set.

Exit codes: 0 done, 1 failed, 2 wrong use, 3 no server or no orb, 130 Ctrl-C.`;

/** The help needs all of these, so their files leave anything heavy to `import()`. */
const GROUPS: Record<string, Record<string, () => Promise<Command>>> = {
  'Talk:': {
    chat: async () => (await import('./chat.ts')).chatCommand(),
    say: async () => (await import('./say.ts')).sayCommand(),
    mute: async () => (await import('./mute.ts')).muteCommand(),
    transcribe: async () => (await import('./transcribe.ts')).transcribeCommand(),
  },
  'Connect:': {
    signal: async () => (await import('./signal.ts')).signalCommand(),
    listen: async () => (await import('./listen.ts')).listenCommand(),
    keys: async () => (await import('./keys.ts')).keysCommand(),
    mcp: async () => (await import('./mcp.ts')).mcpCommand(),
  },
  'Look after:': {
    init: async () => (await import('./init.ts')).initCommand(),
    config: async () => (await import('./config.ts')).configCommand(),
    models: async () => (await import('./models.ts')).modelsCommand(),
    doctor: async () => (await import('./doctor.ts')).doctorCommand(),
    backup: async () => (await import('./backup.ts')).backupCommand(),
    restore: async () => (await import('./restore.ts')).restoreCommand(),
    migrate: async () => (await import('./migrate.ts')).migrateCommand(),
    export: async () => (await import('./export.ts')).exportCommand(),
    import: async () => (await import('./import.ts')).importCommand(),
  },
};

const program = new Command('beckon')
  .description('A self-hosted AI agent that you talk to out loud.')
  .version(version)
  .enablePositionalOptions()
  .allowExcessArguments()
  .configureHelp({ subcommandTerm: (command) => command.name() })
  .option('--no-open', 'open no browser')
  .option('--no-voice', 'load no speech model, and answer in text only')
  .option('--public-only', 'serve only signals and visitors, with no owner listener and no voice')
  .addHelpText('after', CLOSING_HELP)
  .action(async (options, { args: [unknown] }) => {
    if (unknown !== undefined)
      throw new ExitError('usage', `There is no command "${unknown}". "beckon --help" lists them.`);
    await (await import('./serve.ts')).serve(options);
  });

const words = process.argv.slice(2);
const wantsHelp =
  words[0] === 'help' || (words[0]?.startsWith('-') && words.some((word) => ['-h', '--help'].includes(word)));
for (const [heading, commands] of Object.entries(GROUPS)) {
  const wanted = Object.entries(commands).filter(([name]) => wantsHelp || words.includes(name));
  for (const command of await Promise.all(wanted.map(([, load]) => load())))
    program.addCommand(command.helpGroup(heading));
}
program.commandsGroup('Look after:').helpCommand(true);

function throwOnMisuse(command: Command): void {
  command.exitOverride();
  for (const inner of command.commands) throwOnMisuse(inner);
}
throwOnMisuse(program.showHelpAfterError('Run "beckon --help" for the options.'));

/** Ends the process, and so any model's, once all output has been written. */
async function exit(code: number | string | null | undefined): Promise<never> {
  await Promise.all([process.stdout, process.stderr].map((stream) => new Promise((done) => stream.write('', done))));
  process.exit(code);
}

// Only the home is read here, so that "doctor" can still report a fault in any other variable.
program.hook('preAction', () =>
  loadEnvFile(readEnvironment({ BECKON_HOME: process.env.BECKON_HOME }).home, process.env),
);

let serving = true;
program.hook('preSubcommand', () => {
  serving = false;
  // Leaving through `exit` lets a command clear its drafts away.
  for (const [signal, code] of Object.entries({ SIGHUP: 129, SIGINT: EXIT.interrupted, SIGTERM: 143 })) {
    process.once(signal, () => process.exit(code));
  }
  // A reader that has had enough, such as `head`, is no failure.
  process.stdout.on('error', (error) => process.exit(error.code === 'EPIPE' ? 0 : explainFailure(error)));
});

try {
  await program.parseAsync();
  if (!serving) await exit(process.exitCode);
} catch (error) {
  await exit(explainFailure(error));
}
