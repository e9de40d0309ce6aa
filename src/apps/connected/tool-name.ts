import { createHash } from 'node:crypto';
import type { Identity } from './source.ts';

/** What every provider accepts. */
const MAX_LENGTH = 64;

const plain = (text: string): string => text.replace(/[^\w-]/g, '_');

/** How the names of one MCP server's tools begin. */
export const serverPrefix = (server: string): string => `mcp__${plain(server).slice(0, 32)}__`;

/**
 * The name that the model calls, and grants list. It depends on nothing but the tool and its source, so a grant never
 * passes to another tool. Built-in names are lower-case and have no prefix, so none of these can be one.
 */
export function toolName({ kind, name: source }: Pick<Identity, 'kind' | 'name'>, tool: string): string {
  const isComposio = kind === 'composio';
  const name = isComposio ? plain(tool).toUpperCase() : serverPrefix(source) + plain(tool);
  const exact = isComposio
    ? name === tool
    : name === `mcp__${source}__${tool}` && !/__|_$/.test(source) && !/-[\da-f]{8}$/.test(tool);
  if (exact && name.length <= MAX_LENGTH) return name;
  const hash = createHash('sha256').update(JSON.stringify([source, tool]));
  return `${name.slice(0, MAX_LENGTH - 9)}-${hash.digest('hex').slice(0, 8)}`;
}
