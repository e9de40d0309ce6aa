import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { SetupError } from '../protocol/setup-error.ts';

const HEADING = '# Beckon and its commands read this when they start. The real environment wins over it.';

export const envFileIn = (home: string): string => join(home, 'beckon.env');

const textOf = (path: string): string | undefined =>
  existsSync(path) ? new TextDecoder().decode(readFileSync(path)) : undefined;

/** Adds the variables of the home's `beckon.env` that `env` lacks. */
export function loadEnvFile(home: string, env: NodeJS.ProcessEnv): void {
  const { BECKON_HOME: _, ...variables } = parseEnv(textOf(envFileIn(home)) ?? '');
  for (const [name, value] of Object.entries(variables)) env[name] ??= value;
}

/** The format has no escapes, only a choice of quotes. */
function lineOf(name: string, value: string): string {
  const quote = /^[\w./:@,+-]*$/.test(value) ? '' : ["'", '`'].find((mark) => !value.includes(mark));
  if (quote !== undefined && !/[\r\n]/.test(value)) return `${name}=${quote}${value}${quote}`;
  throw new SetupError(`${name} holds a character that beckon.env cannot keep.`);
}

/** The text of the home's `beckon.env` with these variables set, and its other lines as they are. */
export function envFileWith(home: string, variables: Record<string, string>): string {
  const lines = (textOf(envFileIn(home)) ?? HEADING).trimEnd().split(/\r?\n/);
  for (const [name, value] of Object.entries(variables)) {
    const at = lines.findLastIndex((line) => name in parseEnv(line));
    lines[at < 0 ? lines.length : at] = lineOf(name, value);
  }
  return `${lines.join('\n')}\n`;
}
