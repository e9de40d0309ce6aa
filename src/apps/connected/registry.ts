import { isDeepStrictEqual } from 'node:util';
import type { Logger } from 'pino';
import { type Connection, keepConnected } from './keep-connected.ts';
import type { RemoteTool, Source } from './source.ts';
import { type Entry, toEntry } from './to-entry.ts';

export interface Listing {
  connection: Connection;
  entries: Entry[];
}

/** The connections that are kept, and their tools. */
export interface Registry {
  /** Connects what is new or changed, and drops what is gone. */
  sync(sources: Source[]): void;
  /** From memory. No two entries have the same name. */
  list(): Listing[];
  find(kind: Source['kind'], name: string): Listing | undefined;
  /** Waits until every connection, or `only` one, has been tried once, but no longer than `waitMs`. */
  settled(waitMs: number, only?: Connection): Promise<void>;
  close(): Promise<void>;
}

const isSame = (a: Source, b: Source): boolean =>
  a.kind === b.kind && a.name === b.name && isDeepStrictEqual(a.config, b.config);

export function createRegistry(log: Logger, onChange: (listings: Listing[]) => void): Registry {
  let connections: Connection[] = [];
  let closing: Promise<unknown> = Promise.resolve();
  let closed = false;
  const entries = new WeakMap<RemoteTool[], Entry[]>();
  const reported = new WeakMap<Connection, string | null>();
  let listed: Listing[] = [];

  function rebuild(): void {
    const taken = new Set<string>();
    listed = connections.map((connection) => ({
      connection,
      entries: (entries.get(connection.tools) ?? []).filter(({ tool }) => taken.size < taken.add(tool.name).size),
    }));
    onChange(listed);
  }

  function onUpdate(connection: Connection): void {
    const { source, tools, error } = connection;
    if (error && error !== reported.get(connection)) log.warn(`"${source.name}" is not connected. ${error}`);
    reported.set(connection, error);
    entries.set(tools, entries.get(tools) ?? tools.map((tool) => toEntry(connection, tool)));
    rebuild();
  }

  function sync(sources: Source[]): void {
    if (closed) return;
    const before = connections;
    connections = sources.map(
      (source) => before.find((kept) => isSame(kept.source, source)) ?? keepConnected(source, onUpdate),
    );
    const dropped = before.filter((connection) => !connections.includes(connection));
    closing = Promise.all([closing, ...dropped.map((connection) => connection.close())]);
    rebuild();
  }

  return {
    sync,
    list: () => listed,
    find: (kind, name) => listed.find(({ connection: { source } }) => source.kind === kind && source.name === name),
    async settled(waitMs, only) {
      const late = Promise.withResolvers<void>();
      const timer = setTimeout(late.resolve, waitMs);
      await Promise.race([late.promise, only?.tried ?? Promise.all(connections.map(({ tried }) => tried))]);
      clearTimeout(timer);
    },
    async close() {
      sync([]);
      closed = true;
      await closing;
    },
  };
}
