import type { HistoryItem, Schema } from './engine-types.ts';

export interface Tool {
  name: string;
  description: string;
  parameters: Schema;
}

export interface Call {
  name: string;
  args: unknown;
}

export interface ChatRequest {
  /** It ends with the model's turn, which is empty or holds the calls made so far. */
  history: HistoryItem[];
  /** The last user message alone. In `history` it is joined to any notes before it. */
  asked?: string;
  /** The history ends in a call that did what was asked. */
  succeeded?: boolean;
  /** The start of the system text, as far as it is Beckon's own fixed text. */
  openSystem?: string;
  tools: Tool[];
  maxTokens: number;
  background: boolean;
  /** Background work that gives way to all the rest. */
  chore?: boolean;
}

export type ChatEvent =
  | { type: 'text'; text: string }
  | { type: 'call'; call: Call }
  | { type: 'usage'; usage: { inputTokens: number; outputTokens: number } }
  | { type: 'overflow' };
