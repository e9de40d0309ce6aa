import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { SetupError } from '../protocol/setup-error.ts';
import { importCommand } from './import.ts';
import { mcpCommand } from './mcp.ts';

const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

const program = new Command('beckon')
  .description('A self-hosted AI agent that you talk to out loud.')
  .version(version)
  .showHelpAfterError('Run "beckon --help" for the options.')
  .option('--no-open', 'open no browser')
  .option('--no-voice', 'load no speech model, and answer in text only')
  .option('--public-only', 'serve only signals and visitors, with no owner listener and no voice')
  .action(async (options) => (await import('./serve.ts')).serve(options));

for (const command of [importCommand(), mcpCommand()]) program.addCommand(command);

try {
  await program.parseAsync();
} catch (error) {
  // The system's own errors, such as a folder that cannot be written, name their cause well enough.
  const expected = error instanceof SetupError || (error instanceof Error && 'syscall' in error);
  console.error(expected ? `Beckon: ${error.message}` : error);
  process.exit(1);
}
