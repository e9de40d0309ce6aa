import type { LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type { ModelRequest } from '../language-model.ts';

export interface Connection {
  model: string;
  baseURL: string;
  apiKey: string | undefined;
  contextTokens: number;
  fetch: typeof fetch;
}

/** What differs between remote providers once one is connected. */
export interface Client {
  send(request: ModelRequest, signal: AbortSignal): Promise<AsyncIterable<LanguageModelV4StreamPart>>;
  /** Free work that makes the next request quicker. */
  warm?(request: ModelRequest, signal: AbortSignal): Promise<void>;
}

export interface Service {
  /** How messages name it. */
  label: string;
  baseUrl?: string;
  contextTokens: number;
  needsKey: boolean;
  /** How long it may stay silent. A server on the owner's hardware may first have to load its model. */
  silenceMs: number;
  /** It refuses a history with tool calls unless tools are offered. */
  callsNeedTools?: boolean;
  connect(connection: Connection): Promise<Client>;
}
