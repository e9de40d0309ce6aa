import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { Listener } from './create-listener.ts';

const built = (folder: string): string => fileURLToPath(new URL(`../../dist/${folder}`, import.meta.url));

const INBOX_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-frame-options': 'DENY',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
};

const WIDGET_HEADERS = {
  // Its address never changes, so an upgrade must reach visitors soon, yet without holding up a page.
  'cache-control': 'public, max-age=600, stale-while-revalidate=86400',
  // For sites that load it with `crossorigin`, or under Cross-Origin-Embedder-Policy.
  'access-control-allow-origin': '*',
  'cross-origin-resource-policy': 'cross-origin',
};

/** Every page, each at its name: `/`, `/inbox`. */
export async function servePages(app: Listener): Promise<void> {
  await app.register(fastifyStatic, { root: built('web'), extensions: ['html'], suppressWarning: true });
}

/** The widget and the inbox. The build puts them, and only the assets that they need, in a folder of their own. */
export async function servePublicPages(app: Listener): Promise<void> {
  await app.register(fastifyStatic, {
    root: built('web/public'),
    serve: false,
    preCompressed: true,
    cacheControl: false,
    suppressWarning: true,
    setHeaders(reply, path) {
      reply.headers({ 'x-content-type-options': 'nosniff', vary: 'Accept-Encoding' });
      if (/widget\.js(\.\w+)?$/.test(path)) reply.headers(WIDGET_HEADERS);
      else if (path.endsWith('.html')) reply.headers(INBOX_HEADERS);
      else reply.header('cache-control', 'public, max-age=31536000, immutable');
    },
  });
  app.get('/widget.js', (_request, reply) => reply.sendFile('widget.js'));
  app.get('/inbox', (_request, reply) => reply.sendFile('inbox.html'));
  app.get<{ Params: { name: string } }>('/assets/:name', ({ params: { name } }, reply) =>
    /^\w[\w.-]{0,99}$/.test(name) ? reply.sendFile(`assets/${name}`) : reply.callNotFound(),
  );
}
