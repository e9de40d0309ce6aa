import type { z } from 'zod';
import type { GuardedHttp } from '../../net/guarded-http.ts';
import {
  type ConnectedApp,
  connectedApp,
  connectedTool,
  newMcpServer,
  nameParams as params,
  toolMark,
} from '../../protocol/connected.ts';
import { deleted, page } from '../../protocol/page.ts';
import type { Listener } from '../../server/create-listener.ts';
import { HttpError } from '../../server/http-error.ts';
import type { ConnectedConfig } from './connected-config.ts';
import type { Listing, Registry } from './registry.ts';
import type { Entry } from './to-entry.ts';

export interface ConnectedRouteParts {
  config: ConnectedConfig;
  registry: Registry;
  http: GuardedHttp;
  isPublic(entry: Entry): boolean;
}

const CONNECT_WAIT_MS = 5000;

export function connectedRoutes(app: Listener, { config, registry, http, isPublic }: ConnectedRouteParts): void {
  const showTool = (entry: Entry): z.infer<typeof connectedTool> => ({
    name: entry.tool.name,
    description: entry.tool.description,
    public: isPublic(entry),
    may_be_public: entry.privacy === 'other',
  });

  function show({ connection: { source, state, error }, entries }: Listing): ConnectedApp {
    const { name, kind, target, header_names } = source;
    return { name, kind, target, header_names, state, error, tools: entries.map(showTool) };
  }

  app.get('/connected-apps', { schema: { response: { 200: page(connectedApp) } } }, () => ({
    items: registry.list().map(show),
    next_cursor: null,
  }));

  app.post(
    '/mcp-servers',
    { schema: { body: newMcpServer, response: { 201: connectedApp } } },
    async (request, reply) => {
      const { name, ...entry } = request.body;
      await http.check(entry.url);
      config.addServer(name, { ...entry, guarded: true });
      await registry.settled(CONNECT_WAIT_MS, registry.find('http', name)?.connection);
      const added = registry.find('http', name);
      if (!added) throw new HttpError(409, `"${name}" was removed while it was connecting.`);
      return reply.code(201).send(show(added));
    },
  );

  app.delete('/mcp-servers/:name', { schema: { params, response: { 200: deleted } } }, ({ params: { name } }) => {
    if (Object.hasOwn(Object(config.servers()[name]), 'command')) {
      throw new HttpError(400, `"${name}" starts a program, so remove it with "beckon mcp remove" or in config.json.`);
    }
    config.removeServer(name);
    return { deleted: true as const, id: name };
  });

  app.patch(
    '/connected-tools/:name',
    { schema: { params, body: toolMark, response: { 200: connectedTool } } },
    ({ params: { name }, body }) => {
      const entries = registry.list().flatMap((listing) => listing.entries);
      const entry = entries.find(({ tool }) => tool.name === name);
      if (!entry) throw new HttpError(404, `No connected app has a tool named ${name}.`);
      if (body.public && entry.privacy !== 'other') {
        throw new HttpError(400, `${name} may read mail or calendars, so it cannot be public.`);
      }
      config.setPublic(name, body.public);
      return showTool(entry);
    },
  );
}
