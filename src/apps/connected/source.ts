import type { ConnectedApp } from '../../protocol/connected.ts';

/** A tool as its service describes it. */
export interface RemoteTool {
  name: string;
  description: string;
  /** JSON Schema. */
  parameters: Record<string, unknown>;
  faultsIn(args: unknown): string | undefined;
  /** Gives text for the model. */
  call(args: Record<string, unknown>, signal: AbortSignal): Promise<string>;
}

/** One Composio toolkit or MCP server. */
export type Identity = Pick<ConnectedApp, 'name' | 'kind' | 'target' | 'header_names'>;

/** What an open connection tells its keeper. */
export interface Link {
  /** Aborts when the connection is no longer wanted. */
  signal: AbortSignal;
  onTools(tools: RemoteTool[]): void;
  onLost(error: Error): void;
}

export interface Source extends Identity {
  /** Plain data. The connection is made again when it changes. */
  config: unknown;
  /** Resolves once the first tools are reported, to what ends the connection. Its errors hold no secret. */
  connect(link: Link): Promise<() => Promise<void>>;
}

/** The server has forgotten the connection, and so did not run the call. */
export class SessionExpired extends Error {}

/** How long a connected tool may take. */
export const CALL_TIMEOUT_MS = 60_000;
