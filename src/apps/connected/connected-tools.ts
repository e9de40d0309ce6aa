import type { Tool } from '../../agent/tool.ts';
import { mayAccess } from '../../agent/tool-gate.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import type { Search } from '../../search/open-search.ts';
import { chooseListed } from './choose-listed.ts';
import type { Registry } from './registry.ts';
import type { Entry } from './to-entry.ts';

/** Nobody waits for a task, and one that is resumed as Beckon starts must not run without its tools. */
const TASK_WAIT_MS = 15_000;

export function connectedTools(registry: Registry, isPublic: (entry: Entry) => boolean, search: Search): Toolbox {
  return {
    async tools(occasion) {
      const { scope } = occasion;
      if (scope.audience === 'task') await registry.settled(TASK_WAIT_MS);
      const tools = new Map<Entry, Tool>();
      const usable: Entry[] = [];
      for (const { connection, entries } of registry.list()) {
        const { source, error } = connection;
        if (error) connection.nudge();
        // The reason is for the dashboard: it may hold a server's words, or the owner's paths.
        const unavailable = error ? `${source.name} is not connected just now.` : undefined;
        for (const entry of entries) {
          const tool: Tool = { ...entry.tool, access: isPublic(entry) ? 'outward' : entry.tool.access, unavailable };
          if (!mayAccess(scope, tool)) continue;
          tools.set(entry, tool);
          if (!unavailable) usable.push(entry);
        }
      }
      const listed = await chooseListed(usable, occasion, search);
      return [...tools].map(([entry, tool]) => Object.assign(tool, { unlisted: !listed.has(entry) }));
    },
  };
}
