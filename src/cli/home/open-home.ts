import { mkdirSync } from 'node:fs';
import { type Client, createClient } from '../../client/create-client.ts';
import { type Environment, readEnvironment } from '../../settings/environment.ts';
import type { Settings } from '../../settings/settings.ts';
import { ExitError } from '../exit-error.ts';
import { type Addresses, readAddresses } from './server-addresses.ts';

/** The home that a command works on, and its own server: never another home's. */
export interface Home {
  environment: Environment;
  /** Missing while no server is running. */
  addresses: Addresses | undefined;
  /** Missing too when the server has no owner listener. */
  server: Client | undefined;
  requireServer(): Client;
  /** Makes the folder if need be, and gives its path. */
  make(): string;
  /** As the files and this command's environment have them. */
  settings(): Promise<Settings>;
}

export function openHome(): Home {
  const environment = readEnvironment(process.env);
  const { home } = environment;
  const addresses = readAddresses(home);
  const server = addresses?.owner ? createClient({ url: addresses.owner }) : undefined;
  return {
    environment,
    addresses,
    server,
    requireServer() {
      if (server) return server;
      throw new ExitError(
        'notRunning',
        addresses
          ? 'The server was started with --public-only, and this needs its owner listener. Start it without that flag.'
          : `No server is running with the home ${home}. Start one with "beckon", or set BECKON_HOME.`,
      );
    },
    make() {
      mkdirSync(home, { recursive: true, mode: 0o700 });
      return home;
    },
    settings: async () => (await import('../../settings/settings.ts')).openSettings(home, process.env),
  };
}
