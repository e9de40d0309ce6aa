import { CommanderError } from 'commander';
import { BeckonError } from '../client/beckon-error.ts';
import { SetupError } from '../protocol/setup-error.ts';
import { EXIT, ExitError } from './exit-error.ts';
import { tell } from './terminal/output.ts';

/** Says why a command failed, and gives its exit code. Only a fault of Beckon's own gets a stack. */
export function explainFailure(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode && EXIT.usage;
  const { message, code, cause } = error as NodeJS.ErrnoException & { cause?: NodeJS.ErrnoException };
  if (error instanceof TypeError && /^(ECONN|UND_ERR_)/.test(cause?.code ?? '')) {
    tell('Beckon: The server stopped answering. "beckon doctor" may say why.');
    return EXIT.notRunning;
  }
  if (code?.startsWith?.('SQLITE_')) tell(`Beckon: The database failed: ${message}. "beckon doctor" may say why.`);
  // The system's own errors, such as a folder that cannot be written, name their cause well enough.
  else if ([SetupError, BeckonError, ExitError].some((kind) => error instanceof kind) || 'syscall' in Object(error)) {
    tell(`Beckon: ${message}`);
  } else console.error(error);
  return error instanceof ExitError ? error.exitCode : EXIT.failed;
}
