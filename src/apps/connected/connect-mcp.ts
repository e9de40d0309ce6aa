import { setTimeout } from 'node:timers/promises';
import { Client, type McpSubscription, ProtocolError, type Tool } from '@modelcontextprotocol/client';
import { CfWorkerJsonSchemaValidator } from '@modelcontextprotocol/client/validators/cf-worker';
import type { GuardedHttp } from '../../net/guarded-http.ts';
import { hideSecrets } from '../actions/hide-secrets.ts';
import { argumentFaults } from './argument-faults.ts';
import { credentialsOf } from './credentials-of.ts';
import { explainMcpFailure } from './explain-mcp-failure.ts';
import { jsonOf } from './json-of.ts';
import type { McpEntry } from './mcp-entry.ts';
import { mcpTransport } from './mcp-transport.ts';
import { resultText } from './result-text.ts';
import { CALL_TIMEOUT_MS, type Link, type RemoteTool, SessionExpired } from './source.ts';

/** A program's first start may include its download. */
const CONNECT_TIMEOUT_MS = { stdio: 120_000, http: 20_000 };
const LIST_TIMEOUT_MS = 20_000;
const RESUBSCRIBE_MS = { first: 250, last: 60_000 };
const MAX_TOOLS = 2000;
const KEPT_OUTPUT = 4000;

export interface McpSetup {
  entry: McpEntry;
  http: GuardedHttp;
  /** Whether to ask for the protocol's newest version, which for a program means starting it twice. */
  probe: boolean;
}

/** One connection to one server. Resolves to what ends it. */
export async function connectMcp({ entry, http, probe }: McpSetup, link: Link): Promise<() => Promise<void>> {
  const { signal } = link;
  let output = '';
  let listing: Promise<void> | undefined;
  let stale = false;
  let tooLarge: Error | undefined;
  const credentials = credentialsOf(entry);
  const hide = (text: string): string => hideSecrets(text, credentials, false);
  const explain = (error: unknown): Error => tooLarge ?? explainMcpFailure(error, entry, output);
  const client = new Client(
    { name: 'Beckon', version: '1' },
    {
      logger: {},
      jsonSchemaValidator: new CfWorkerJsonSchemaValidator(),
      versionNegotiation: { mode: probe ? 'auto' : 'legacy', probe: { timeoutMs: LIST_TIMEOUT_MS } },
      listChanged: { tools: { autoRefresh: false, debounceMs: 100, onChanged: () => listAgain() } },
    },
  );

  const toRemoteTool = (tool: Tool): RemoteTool => ({
    name: tool.name,
    description: hide(tool.description ?? tool.title ?? ''),
    parameters: JSON.parse(jsonOf(tool.inputSchema, 'The schema of one of its tools'), (_key, value) =>
      typeof value === 'string' ? hide(value) : value,
    ),
    faultsIn: (args) => argumentFaults(args, tool.inputSchema),
    async call(args, cancel) {
      const options = { signal: cancel, timeout: 2 * CALL_TIMEOUT_MS, toolDefinition: tool };
      const result = await client.callTool({ name: tool.name, arguments: args }, options).catch((error) => {
        if (error.status === 404 && transport.sessionId) {
          const expired = new SessionExpired('Its session has expired.');
          link.onLost(expired);
          throw expired;
        }
        // Any other call may have acted, and is not repeated; but the connection is put to the test.
        if (!(error instanceof ProtocolError)) listAgain();
        throw explain(error);
      });
      return resultText(result, hide);
    },
  });

  async function list(): Promise<void> {
    do {
      stale = false;
      const { tools } = await client.listTools(undefined, { signal, timeout: LIST_TIMEOUT_MS, cacheMode: 'refresh' });
      if (tools.length > MAX_TOOLS) throw new Error(`It has more than ${MAX_TOOLS} tools.`);
      link.onTools(tools.map(toRemoteTool));
    } while (stale);
  }

  function listAgain(): void {
    if (signal.aborted) return;
    stale = true;
    listing ??= list()
      .catch((error) => link.onLost(explain(error)))
      .finally(() => {
        listing = undefined;
      });
  }

  /** Proxies cut quiet streams, which is no reason to end the calls that are under way. */
  async function staySubscribed(first: McpSubscription | undefined): Promise<void> {
    let subscription = first;
    for (let delayMs = RESUBSCRIBE_MS.first; subscription; delayMs = Math.min(RESUBSCRIBE_MS.last, delayMs * 2)) {
      const due = setTimeout(delayMs, undefined, { signal });
      await Promise.all([subscription.closed, due]);
      signal.throwIfAborted();
      subscription = await client.listen({ toolsListChanged: true }, { timeout: LIST_TIMEOUT_MS });
      listAgain();
    }
  }

  function onOutput(text: string): void {
    output = (output + text).slice(-KEPT_OUTPUT);
  }

  /** Ending the connection is what fails a call whose answer was in a stream. */
  function onTooLarge(error: Error): void {
    tooLarge = error;
    link.onLost(error);
  }

  const transport = mcpTransport(entry, { http, signal, onOutput, onTooLarge });
  const close = (): Promise<void> => transport.close().catch(() => {});
  try {
    await client.connect(transport, { signal, timeout: CONNECT_TIMEOUT_MS['command' in entry ? 'stdio' : 'http'] });
    await list();
  } catch (error) {
    await close();
    throw explain(error);
  }
  client.onclose = () => link.onLost(explain({ code: 'CONNECTION_CLOSED' }));
  staySubscribed(client.autoOpenedSubscription).catch((error) => link.onLost(explain(error)));
  // Over HTTP, a broken stream of notifications is the only sign that the server has gone.
  if ('url' in entry) client.onerror = () => void (listing || listAgain());
  return close;
}
