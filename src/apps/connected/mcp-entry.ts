import { z } from 'zod';
import { httpServer } from '../../protocol/connected.ts';
import type { Identity } from './source.ts';

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const program = z.object({
  command: z.string({ error: 'a server needs a "command" or a "url"' }).min(1),
  args: z.array(scalar).default([]),
  env: z.record(z.string(), scalar).default({}),
  cwd: z.string().optional(),
});

const address = httpServer.extend({
  /** `sse` chooses the older transport. */
  type: z.string().optional(),
  /** It was added over HTTP, so its requests go through the address guard. */
  guarded: z.boolean().optional(),
});

export type McpEntry = z.output<typeof program> | z.output<typeof address>;

export interface ReadEntry extends Identity {
  /** An error when the entry is wrong. */
  entry: McpEntry | Error;
  disabled: boolean;
}

/** Reads one entry of `MCP_SERVERS`. */
export function readMcpEntry(name: string, written: unknown): ReadEntry {
  const fields: Record<string, unknown> = Object(written);
  const kind = 'url' in fields && !('command' in fields) ? 'http' : 'stdio';
  const { data, error } = (kind === 'http' ? address : program).safeParse(fields);
  const common = {
    name,
    kind,
    disabled: fields.disabled === true,
    target: null,
    header_names: [] as string[],
  } as const;
  if (!data) {
    const faults = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
    return { ...common, entry: new Error(`Its entry in MCP_SERVERS is wrong (${faults.join('; ')}).`) };
  }
  if ('command' in data) return { ...common, entry: data, target: data.command };
  return { ...common, entry: data, target: new URL(data.url).origin, header_names: Object.keys(data.headers ?? {}) };
}
