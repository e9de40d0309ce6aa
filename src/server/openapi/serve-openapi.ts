import { readFileSync } from 'node:fs';
import type { RouteOptions } from 'fastify';
import type { Listeners } from '../listeners.ts';
import { describeRoute } from './describe-route.ts';

/** The calls that exist only for Yumii's own pages are left out. */
const API_PATH = /^\/(api|v1)\/(?!llm\/|open-external)/;
const ERROR = { type: 'object', properties: { detail: { type: 'string' } }, required: ['detail'] };

const readPackageFile = (path: string): string => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');

/** Each `METHOD /path  Summary.` line of the file, with the `# Heading` above it as its tag. */
function readSummaries(): Map<string, { tags: string[]; summary: string }> {
  const sections = readPackageFile('assets/api-summaries.txt').split(/^# /m).slice(1);
  return new Map(
    sections.flatMap((section) => {
      const [tag = '', ...lines] = section.trim().split(/\r?\n/);
      return lines
        .map((line) => line.split('  '))
        .map(([route = '', summary = '']) => [route, { tags: [tag], summary }] as const);
    }),
  );
}

/** Serves `/openapi.json` for the routes that are added to either listener from now on. */
export function serveOpenApi(listeners: Listeners): void {
  const routes = new Map<string, { route: RouteOptions; on: Set<'owner' | 'public'> }>();
  for (const side of ['owner', 'public'] as const) {
    listeners[side].addHook('onRoute', (route) => {
      if (!API_PATH.test(route.url) || route.method === 'HEAD' || route.method === 'OPTIONS') return;
      const key = `${route.method} ${route.url}`;
      routes.set(key, { route, on: (routes.get(key)?.on ?? new Set()).add(side) });
    });
  }

  listeners.owner.get('/openapi.json', () => {
    const summaries = readSummaries();
    const servers = {
      owner: { url: '/', description: 'The owner listener' },
      public: { url: listeners.publicUrl(), description: 'The public listener' },
    };
    const paths: Record<string, Record<string, unknown>> = {};
    for (const [key, { route, on }] of routes) {
      const path = route.url.replace(/:(\w+)/g, '{$1}');
      const needsToken = path.startsWith('/v1/sessions/');
      const takesKey = path.startsWith('/v1/dashboard/') && on.has('public');
      paths[path] = {
        ...paths[path],
        [String(route.method).toLowerCase()]: {
          ...summaries.get(key),
          ...describeRoute(route),
          servers: [...on].map((side) => servers[side]),
          security: needsToken ? [{ visitorToken: [] }] : takesKey ? [{}, { key: [] }] : [],
        },
      };
    }
    return {
      openapi: '3.1.0',
      info: { title: 'Beckon', version: JSON.parse(readPackageFile('package.json')).version },
      tags: [...new Set([...summaries.values()].flatMap(({ tags }) => tags))].map((name) => ({ name })),
      paths,
      components: {
        responses: {
          Error: { description: 'What is wrong, and what to do', content: { 'application/json': { schema: ERROR } } },
        },
        securitySchemes: { key: { type: 'http', scheme: 'bearer' }, visitorToken: { type: 'http', scheme: 'bearer' } },
      },
    };
  });
}
