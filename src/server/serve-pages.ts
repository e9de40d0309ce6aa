import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { Listener } from './create-listener.ts';

export async function servePages(app: Listener): Promise<void> {
  await app.register(fastifyStatic, {
    root: fileURLToPath(new URL('../../dist/web', import.meta.url)),
    suppressWarning: true,
  });
}
