/** An engine's calls. Each takes one structured-cloneable input, and either resolves or streams. */
export type Methods = Record<string, (input: never, signal: AbortSignal) => Promise<unknown> | AsyncIterable<unknown>>;

export type ToChild =
  | { type: 'load'; options: unknown }
  | { type: 'call'; id: number; method: string; input: unknown }
  | { type: 'cancel'; id: number };

export type ToParent =
  | { type: 'loaded' }
  | { type: 'load_failed'; message: string }
  | { type: 'value'; id: number; value: unknown; last: boolean }
  | { type: 'end'; id: number }
  | { type: 'failed'; id: number; message: string };
