import type { GuardedHttp } from '../../net/guarded-http.ts';
import type { ReadEntry } from './mcp-entry.ts';
import type { Source } from './source.ts';

export function mcpSource({ entry, disabled: _, ...identity }: ReadEntry, http: GuardedHttp): Source {
  let probe = identity.kind === 'http';
  return {
    ...identity,
    config: entry instanceof Error ? entry.message : entry,
    async connect(link) {
      if (entry instanceof Error) throw entry;
      const { connectMcp } = await import('./connect-mcp.ts');
      link.signal.throwIfAborted();
      return connectMcp({ entry, http, probe }, link).catch((error) => {
        // Nearly every program speaks the older protocol, so the newer one is tried only after a failure.
        if (identity.kind === 'stdio') probe = !probe;
        throw error;
      });
    },
  };
}
