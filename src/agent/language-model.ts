export interface ToolCall {
  id: string;
  name: string;
  /** As the model wrote them: parsed JSON, or the raw string when that was not JSON. */
  args: unknown;
}

export type Message = (
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls?: ToolCall[] }
  | { role: 'tool'; callId: string; name: string; text: string }
) & {
  /** Holds text from a signal, notification, mail, page or visitor, which may try to pass for an instruction. */
  untrusted?: boolean;
  /** On the user message that holds this turn's notes, just before the user's own. It is never stored. */
  aside?: boolean;
  /** On the result of a tool that has just run without failing. It is never stored. */
  succeeded?: boolean;
  /** A JPEG in base64, on a user message or a tool's result. It is never stored. */
  image?: string;
};

export interface ToolDescription {
  name: string;
  description: string;
  /** JSON Schema of an object. */
  parameters: Record<string, unknown>;
}

export interface ModelRequest {
  system: string;
  /** The start of `system`, as far as it is Beckon's own fixed text. The embedded model keeps its reading of it on disk. */
  openSystem?: string;
  /** Every call is followed by its result. Two messages in a row may have the same role. */
  messages: Message[];
  tools: ToolDescription[];
  maxOutputTokens: number;
  /** Anything but the live conversation, for which the embedded model sets it aside. */
  background?: boolean;
  /** Background work, such as a summary, that it also sets aside for a visitor or a signal. */
  chore?: boolean;
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export type ModelEvent =
  { type: 'text'; text: string } | { type: 'tool_call'; call: ToolCall } | { type: 'usage'; usage: Usage };

export interface LanguageModel {
  /** How many tokens a request and its reply may hold together. */
  readonly contextTokens: number;
  /** Streams one reply, without the model's reasoning. Fails with a `ModelError`, or with the signal's reason. */
  stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent>;
  /** Gets ready for a request that begins like this one, at no charge. Resolves once it is, and never fails. */
  warm(request: ModelRequest): Promise<void>;
  close(): Promise<void>;
}
