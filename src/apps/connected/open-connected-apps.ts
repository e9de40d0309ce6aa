import type { Core } from '../../core.ts';
import type { Account } from '../../models/cloud/cloud-service.ts';
import type { Search } from '../../search/open-search.ts';
import { MAX_LISTED } from './choose-listed.ts';
import { composioRoutes } from './composio-routes.ts';
import { composioSource } from './composio-source.ts';
import { connectedConfig } from './connected-config.ts';
import { connectedRoutes } from './connected-routes.ts';
import { connectedTools } from './connected-tools.ts';
import { readMcpEntry } from './mcp-entry.ts';
import { mcpSource } from './mcp-source.ts';
import { createRegistry } from './registry.ts';
import type { Entry } from './to-entry.ts';

/** Composio and MCP servers. They follow `config.json` as it changes, and connect in the background. */
export function openConnectedApps(core: Core, { search }: { search: Search }): void {
  const { settings, env, log, http, bus, listeners } = core;
  const config = connectedConfig(settings);
  const registry = createRegistry(log, (listings) => {
    bus.publish('connected_apps');
    const texts = listings.flatMap(({ entries }) => entries.map(({ text }) => text));
    // Search keeps what it learns of each text, which the first turn would otherwise wait for.
    if (texts.length > MAX_LISTED) void search.rank('', texts, { limit: 0 });
  });
  const account = (): Account => ({ apiKey: settings.get('COMPOSIO_API_KEY'), baseUrl: env.BECKON_COMPOSIO_URL });
  let marked = new Set<string>();
  const isPublic = ({ tool, privacy }: Entry): boolean => privacy === 'other' && marked.has(tool.name);

  /** A section that cannot be read grants and starts nothing. */
  function orNone<Item>(read: () => Item[]): Item[] {
    try {
      return read();
    } catch (error) {
      log.warn((error as Error).message);
      return [];
    }
  }

  function follow(): void {
    marked = new Set(orNone(config.publicTools));
    const servers = orNone(() => Object.entries(config.servers())).map(([name, entry]) => readMcpEntry(name, entry));
    registry.sync([
      ...orNone(config.toolkits).map((toolkit) => composioSource(toolkit, account())),
      ...servers.filter(({ disabled }) => !disabled).map((server) => mcpSource(server, http)),
    ]);
  }
  follow();
  settings.onChange(follow);
  core.onStop(registry.close);

  core.agent.equip(connectedTools(registry, isPublic, search));
  composioRoutes(listeners.owner, { config, registry, account, env });
  listeners.dashboard((app) => connectedRoutes(app, { config, registry, http, isPublic }));
}
