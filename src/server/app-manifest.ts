import { readFile } from 'node:fs/promises';
import type { Listener } from './create-listener.ts';

const MANIFEST = {
  name: 'Beckon',
  id: '/',
  start_url: '/',
  display: 'standalone',
  background_color: '#0e0f17',
  theme_color: '#0e0f17',
  icons: [{ src: '/icon.png', sizes: '512x512', type: 'image/png' }],
  shortcuts: [{ name: 'Dashboard', url: '/dashboard.html' }],
};

/** What a browser needs to install the orb as an app. */
export function appManifest(app: Listener): void {
  app.get('/manifest.webmanifest', (_request, reply) => reply.type('application/manifest+json').send(MANIFEST));
  app.get('/icon.png', async (_request, reply) =>
    reply.type('image/png').send(await readFile(new URL('../../assets/icon.png', import.meta.url))),
  );
}
