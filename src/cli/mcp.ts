import { Command } from 'commander';
import { collect } from './collect.ts';

const servers = (): Promise<typeof import('./home/mcp-servers.ts')> => import('./home/mcp-servers.ts');

export function mcpCommand(): Command {
  const mcp = new Command('mcp').description('add, list and remove MCP servers');
  mcp
    .command('add')
    .description('add a server by its address, or by the program that starts it')
    .usage('<name> [options] <url>  or  <name> [options] -- <program> [args...]')
    .argument('<name>')
    .argument('<url-or-program>')
    .argument('[args...]')
    .option('-e, --env <NAME=value>', 'a variable for the program; may be repeated', collect)
    .option('-H, --header <"Name: value">', 'a header for the address; may be repeated', collect)
    .showHelpAfterError('Put "--" before a program that has options of its own.')
    .action(async (name, target, args, options) => (await servers()).add(name, target, args, options));
  mcp
    .command('list')
    .description('show the servers in config.json')
    .action(async () => (await servers()).list());
  mcp
    .command('remove')
    .description('remove a server')
    .argument('<name>')
    .action(async (name) => (await servers()).remove(name));
  return mcp;
}
