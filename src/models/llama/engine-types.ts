// The part of node-llama-cpp that is used here. The package is installed on demand, so its own types are not at hand.

export type Schema = Record<string, unknown>;
export type Functions = Record<string, { description: string; params?: Schema }>;

interface PastCall {
  type: 'functionCall';
  name: string;
  params: unknown;
  result: unknown;
  startsNewChunk?: boolean;
}

export type HistoryItem =
  | { type: 'system'; text: string }
  | { type: 'user'; text: string }
  | { type: 'model'; response: (string | PastCall)[] };

export interface Sequence {
  readonly nextTokenIndex: number;
  readonly contextTokens: number[];
  saveStateToFile(path: string): Promise<unknown>;
  loadStateFromFile(path: string, risk: { acceptRisk: true }): Promise<void>;
  adaptStateToTokens(tokens: number[], allowShift: false): Promise<void>;
  evaluateWithoutGeneratingNewTokens(tokens: number[]): Promise<void>;
  evaluate(tokens: number[], options: object): AsyncIterable<number>;
}

export interface Model {
  readonly trainContextSize: number;
  readonly fileInfo: { metadata: { general: { name?: string; basename?: string } } };
  readonly tokenizer: unknown;
  tokenize(text: string, specialTokens?: boolean): number[];
  detokenize(tokens: number[]): string;
  createContext(options: object): Promise<{ getSequence(): Sequence }>;
}

export interface Llama {
  readonly cpuMathCores: number;
  maxThreads: number;
  loadModel(options: { modelPath: string }): Promise<Model>;
  createGrammar(options: { grammar: string }): Promise<unknown>;
  createGrammarForJsonSchema(schema: Schema): Promise<unknown>;
}

export interface ChatWrapper {
  generateContextState(options: { chatHistory: HistoryItem[]; availableFunctions?: Functions }): {
    contextText: { tokenize(tokenizer: unknown): number[] };
  };
}

export interface Chat {
  generateResponse(
    history: HistoryItem[],
    options: object,
  ): Promise<{ functionCalls?: { functionName: string; params: unknown }[] }>;
  dispose(): void;
}

export interface Library {
  getLlama(options: object): Promise<Llama>;
  resolveChatWrapper(model: Model, options: object): ChatWrapper;
  LlamaChat: new (options: { contextSequence: Sequence; chatWrapper: ChatWrapper }) => Chat;
  LlamaGrammarEvaluationState: new (options: { model: Model; grammar: unknown }) => unknown;
}
