import type { Core } from '../../core.ts';
import type { Search } from '../../search/open-search.ts';

/** Composio and MCP servers. */
export function openConnectedApps(_core: Core, _parts: { search: Search }): void {}
