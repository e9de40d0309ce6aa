import { z } from 'zod';
import { toolkitSlug } from '../../protocol/connected.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import type { Settings } from '../../settings/settings.ts';
import { serverPrefix } from './tool-name.ts';

/** The sections of `config.json` that list connected apps. */
export interface ConnectedConfig {
  /** Each entry as it is written, unchecked. */
  servers(): Record<string, unknown>;
  addServer(name: string, entry: object): void;
  removeServer(name: string): void;
  toolkits(): string[];
  setToolkit(slug: string, enabled: boolean): void;
  publicTools(): string[];
  setPublic(tool: string, isPublic: boolean): void;
}

const serverMap = z.record(z.string(), z.unknown()).default({});
const names = z.array(z.string()).default([]);
const slugs = z.array(toolkitSlug).default([]);

const toggled = (list: string[], item: string, present: boolean): string[] =>
  present ? [...new Set([...list, item])] : list.filter((other) => other !== item);

/** A section of the wrong shape is an error, so that no change is ever written over it. */
export function connectedConfig(settings: Pick<Settings, 'section' | 'saveSection'>): ConnectedConfig {
  function read<Value>(key: string, schema: z.ZodType<Value>, example: string): Value {
    const parsed = schema.safeParse(settings.section(key) ?? undefined);
    if (parsed.success) return parsed.data;
    throw new SetupError(`${key} in config.json must be like ${example}.`, 409);
  }
  const servers = (): Record<string, unknown> => read('MCP_SERVERS', serverMap, '{"name": {"command": "…"}}');
  const toolkits = (): string[] => [...new Set(read('COMPOSIO_TOOLKITS', slugs, '["GMAIL"]'))];
  const publicTools = (): string[] => read('PUBLIC_TOOLS', names, '["mcp__shop__find_order"]');

  /** Another server of the same name must not inherit the marks. */
  function unmark(prefix: string): void {
    const kept = publicTools().filter((tool) => !tool.startsWith(prefix));
    if (kept.length < publicTools().length) settings.saveSection('PUBLIC_TOOLS', kept);
  }

  return {
    servers,
    addServer(name, entry) {
      if (Object.hasOwn(servers(), name)) throw new SetupError(`"${name}" exists already. Remove it first.`, 409);
      unmark(serverPrefix(name));
      settings.saveSection('MCP_SERVERS', { ...servers(), [name]: entry });
    },
    removeServer(name) {
      if (!Object.hasOwn(servers(), name)) throw new SetupError(`There is no MCP server "${name}".`, 404);
      const { [name]: _, ...others } = servers();
      unmark(serverPrefix(name));
      settings.saveSection('MCP_SERVERS', others);
    },
    toolkits,
    setToolkit: (slug, enabled) => settings.saveSection('COMPOSIO_TOOLKITS', toggled(toolkits(), slug, enabled)),
    publicTools,
    setPublic: (tool, isPublic) => settings.saveSection('PUBLIC_TOOLS', toggled(publicTools(), tool, isPublic)),
  };
}
