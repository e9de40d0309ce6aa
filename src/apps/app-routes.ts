import { ACCESS } from '../agent/audiences.ts';
import type { Core } from '../core.ts';
import { connectionParams, connectionTest, type Service, toolEntry } from '../protocol/apps.ts';
import { botParams } from '../protocol/bots.ts';
import { page } from '../protocol/page.ts';
import type { Listener } from '../server/create-listener.ts';

/** Each resolves to a sentence about what it found, or fails with one about what is wrong. */
export type ConnectionTests = Record<Service, () => Promise<string>>;

export function appRoutes(app: Listener, { agent, bots }: Core, tests: ConnectionTests): void {
  app.post(
    '/connections/:service/test',
    { schema: { params: connectionParams, response: { 200: connectionTest } } },
    ({ params }) =>
      tests[params.service]().then(
        (detail) => ({ ok: true, detail }),
        (error: Error) => ({ ok: false, detail: error.message }),
      ),
  );

  app.get(
    '/bots/:id/tools',
    { schema: { params: botParams, response: { 200: page(toolEntry) } } },
    async ({ params }) => {
      const tools = await agent.catalogue(await bots.get(params.id));
      const items = tools.map(({ name, description, access, unavailable = null }) => ({
        name,
        description,
        access,
        set_up: !unavailable,
        unavailable,
        grantable: { caller: ACCESS[access].caller === 'granted', visitor: ACCESS[access].visitor === 'granted' },
      }));
      return { items, next_cursor: null };
    },
  );
}
