import { BeckonError } from '../../client/beckon-error.ts';
import type { Client } from '../../client/create-client.ts';
import { ExitError } from '../exit-error.ts';
import { openHome } from './open-home.ts';

/** Makes a call that needs an open orb. Having none ends the command as having no server does. */
export function throughOrb<Reply>(call: (server: Client) => Promise<Reply>): Promise<Reply> {
  const home = openHome();
  return call(home.requireServer()).catch((error: unknown) => {
    if (!(error instanceof BeckonError) || error.status !== 409) throw error;
    throw new ExitError('notRunning', `${error.message} It is at ${home.addresses?.owner}`);
  });
}
