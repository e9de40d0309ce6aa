import { signSignal } from '../../src/index.ts';
import { openOrb } from './open-orb.ts';
import type { Part } from './part.ts';
import { recordSpeech } from './record-speech.ts';
import { ROUTE_CASES, type RouteCase, UNTIMED_ROUTES } from './route-cases.ts';
import { BOTS, type Ids, makeThing, recipes, TRIGGER_SECRET } from './things.ts';

/** The kind of thing that a parameter names, from the path before it. */
function kindAfter(path: string): string {
  if (path.endsWith('/api/sessions')) return 'chats';
  return path.endsWith('/hooks') ? 'triggers' : (path.split('/').at(-1) ?? '');
}

const filled = (route: string, ids: Ids): string =>
  route.replace(/\/\{\w+\}/g, (_parameter, at: number) => `/${ids[kindAfter(route.slice(0, at))]}`);

function caseOf(route: string): RouteCase | undefined {
  if (route.startsWith('DELETE')) return { fresh: kindAfter(route.replace(/\/\{\w+\}$/, '')) };
  return ROUTE_CASES[route] ?? (route.startsWith('GET') ? {} : undefined);
}

/** Every route in `/openapi.json`: first those that read, while the home is as it was planted. */
export async function timeRoutes({ start, ids, mind }: Part): Promise<void> {
  const { site, time } = await start();
  const { paths } = await site.call('GET /openapi.json');
  const untimed = Object.values(UNTIMED_ROUTES).flat();
  const routes = Object.entries<object>(paths)
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((route) => !untimed.includes(route))
    .sort((a, b) => Number(b.startsWith('GET')) - Number(a.startsWith('GET')));
  const unknown = routes.filter((route) => !caseOf(route));
  if (unknown.length) throw new Error(`Time or exclude these in bench/wide/route-cases.ts: ${unknown.join(', ')}`);

  // The stand-in has another port than when the home was planted.
  await site.call(`PATCH ${BOTS}/${ids.bots}/actions/${ids.actions}`, { body: { url: `${mind}/orders` } });
  await site.call(`PATCH ${BOTS}/${ids.bots}`, { body: { handoff_webhook_url: `${mind}/events` } });
  const { wav } = await recordSpeech(site, 'The parcel has arrived.');

  for (const route of routes) {
    const { fresh, makes, queries = [''], ...given } = caseOf(route) as RouteCase;
    const orb = /\/api\/(say|mute)/.test(route) ? await openOrb(site.url) : undefined;
    await orb?.select();
    for (const query of queries.map((text) => text && `?${text}`)) {
      await time(route + query, {
        // A second text would wait for the first to be said.
        times: route === 'POST /api/say' ? 1 : 5,
        prepare: async () => ({ ...ids, ...(fresh && (await makeThing(site, mind, ids, fresh))) }),
        run(own) {
          const body = route === 'POST /api/transcribe' ? wav : (recipes(own, mind)[makes ?? '']?.[1]() ?? given.body);
          const headers =
            typeof body === 'string' ? signSignal(body, TRIGGER_SECRET) : { authorization: `Bearer ${own.token}` };
          return site.call(filled(route, own) + query, { body, headers });
        },
      });
    }
    await orb?.close();
  }

  await time('DELETE the long chat', { times: 1, run: () => site.call(`DELETE /api/sessions/${ids.chats}`) });
  await time('DELETE the bot with all the runs', { times: 1, run: () => site.call(`DELETE ${BOTS}/${ids.bots}`) });
  await site.stop();
}
