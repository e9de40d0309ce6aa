import { existsSync, mkdirSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { type ConnectedConfig, connectedConfig } from '../../apps/connected/connected-config.ts';
import { readMcpEntry } from '../../apps/connected/mcp-entry.ts';
import { serverName } from '../../protocol/connected.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import { readEnvironment } from '../../settings/environment.ts';
import { openSettings } from '../../settings/settings.ts';

interface AddOptions {
  env?: string[];
  header?: string[];
}

function openConfig(): ConnectedConfig {
  const { home } = readEnvironment(process.env);
  mkdirSync(home, { recursive: true, mode: 0o700 });
  return connectedConfig(openSettings(home, process.env));
}

function pairs(given: string[] | undefined, separator: string, advice: string): Record<string, string> | undefined {
  const split = given?.map((pair) => {
    const at = pair.indexOf(separator);
    if (at < 1) throw new SetupError(advice);
    return [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
  });
  return split && Object.fromEntries(split);
}

function entryFor(target: string, args: string[], { env, header }: AddOptions): object {
  if (/^https?:\/\//i.test(target)) {
    if (args.length || env) throw new SetupError('A server at an address takes --header, but no arguments or --env.');
    return { url: target, headers: pairs(header, ':', 'Write a header as "Name: value".') };
  }
  if (header) throw new SetupError('A server that is a program takes --env, but no --header.');
  // Beckon may be started from any folder.
  const relative = [target, ...args].some((word) => !isAbsolute(word) && existsSync(word));
  return {
    command: target,
    args,
    env: pairs(env, '=', 'Write a variable as NAME=value.'),
    cwd: relative ? process.cwd() : undefined,
  };
}

export function add(name: string, target: string, args: string[], options: AddOptions): void {
  const fault = serverName.safeParse(name).error?.issues[0];
  if (fault) throw new SetupError(`The name ${fault.message}.`);
  const written = entryFor(target, args, options);
  const { entry } = readMcpEntry(name, written);
  if (entry instanceof Error) throw new SetupError(`"${name}" was not added. ${entry.message}`);
  openConfig().addServer(name, written);
  console.log(`Added "${name}". A running Beckon connects to it within a few seconds.`);
}

export function list(): void {
  const servers = Object.entries(openConfig().servers()).map(([name, written]) => readMcpEntry(name, written));
  if (!servers.length) console.log('There are no MCP servers. Add one with "beckon mcp add".');
  for (const { name, kind, target, entry, disabled } of servers) {
    console.log(
      [name, kind, entry instanceof Error ? entry.message : target, ...(disabled ? ['disabled'] : [])].join('\t'),
    );
  }
}

export function remove(name: string): void {
  openConfig().removeServer(name);
  console.log(`Removed "${name}".`);
}
