import { z } from 'zod';

const webAddress = z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' });

export const toolkitSlug = z
  .string()
  .trim()
  .regex(/^\w{1,64}$/, "must be a Composio toolkit's slug, such as GMAIL")
  .toUpperCase();

export const composioStatus = z.object({ key_set: z.boolean(), toolkits: z.array(z.string()) });

export const toolkitChoice = z.object({ toolkit: toolkitSlug });

export const toolkitConnected = z.object({
  toolkit: z.string(),
  /** Where to sign in. `null` for a toolkit that needs no account. */
  redirect_url: webAddress.nullable(),
  restart_required: z.literal(false),
  /** This toolkit's tools. */
  tools_loaded: z.number(),
});

export const toolkitDisabled = z.object({
  disabled: z.string(),
  toolkits: z.array(z.string()),
  restart_required: z.literal(false),
});

export const connectedTool = z.object({
  /** As the model calls it, and as triggers and bots are granted it. */
  name: z.string(),
  description: z.string(),
  /** Visitors and callers can be granted it. */
  public: z.boolean(),
  /** False for a tool that reads mail or calendars. */
  may_be_public: z.boolean(),
});

export const connectedApp = z.object({
  name: z.string(),
  kind: z.enum(['composio', 'http', 'stdio']),
  /** A server's origin or program. The rest of its address and its arguments may hold secrets. */
  target: z.string().nullable(),
  header_names: z.array(z.string()),
  state: z.enum(['connecting', 'connected', 'failed']),
  error: z.string().nullable(),
  tools: z.array(connectedTool),
});
export type ConnectedApp = z.infer<typeof connectedApp>;

export const serverName = z
  .string()
  .regex(/^[a-z\d][\w-]{0,31}$/i, 'must be up to 32 letters, digits, hyphens and underscores');

export const httpServer = z.object({
  url: webAddress.refine((url) => !/^\w+:\/\/[^/?#]*@/.test(url), 'must hold no password; send one in a header'),
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, "must be a header's name"),
      z.string().regex(/^[ -~]*$/, 'must be one line of plain ASCII'),
    )
    .optional(),
});

export const newMcpServer = z.strictObject(
  { name: serverName, ...httpServer.shape },
  {
    error: ({ code }) =>
      code === 'unrecognized_keys'
        ? 'takes only name, url and headers; add a server that starts a program with "beckon mcp add"'
        : undefined,
  },
);

export const nameParams = z.object({ name: z.string() });

export const toolMark = z.strictObject({ public: z.boolean() });
