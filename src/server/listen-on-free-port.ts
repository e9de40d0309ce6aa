import type { AddressInfo } from 'node:net';
import { SetupError } from '../protocol/setup-error.ts';
import type { Listener } from './create-listener.ts';

/** Listens on the first loopback port of these that is free, and returns it. */
export async function listenOnFreePort(app: Listener, ports: number[]): Promise<number> {
  for (const port of ports) {
    try {
      await app.listen({ host: '127.0.0.1', port });
      return (app.server.address() as AddressInfo).port;
    } catch (error) {
      // Windows answers EACCES for a port that it has reserved.
      if (!['EADDRINUSE', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }
  const taken = ports.length > 1 ? `Ports ${ports[0]} to ${ports.at(-1)} are all taken` : `Port ${ports[0]} is taken`;
  throw new SetupError(`${taken}. Stop the program that is using it, or set BECKON_PORT to a free port.`);
}
