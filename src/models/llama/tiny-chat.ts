import type { HistoryItem, Model } from './engine-types.ts';
import { readPrompt } from './read-prompt.ts';

export interface TinyChat {
  /** The recent history with example turns, and without tool calls: a model that never sees one cannot speak one. */
  rewrite(history: HistoryItem[]): HistoryItem[];
  sampling(history: HistoryItem[]): object;
  /** The result that the history ends in, if it is to be said as it is. */
  readyReply(history: HistoryItem[]): string | undefined;
}

/** It keeps this many exchanges, and up to as many again, so that the start of its prompt seldom moves. */
const KEPT_EXCHANGES = 8;

const partsOf = (item: HistoryItem | undefined): Extract<HistoryItem, { type: 'model' }>['response'] =>
  item?.type === 'model' ? item.response : [];
const wordsOf = (item: HistoryItem | undefined): string[] => partsOf(item).filter((part) => typeof part === 'string');
const resultsOf = (item: HistoryItem | undefined): string =>
  partsOf(item)
    .filter((part) => typeof part !== 'string')
    .map(({ result }) => (typeof result === 'string' ? result : JSON.stringify(result)))
    .join('\n');

/** In its own words, the model gets a reminder's time wrong, or denies having set it. */
function readyReply(history: HistoryItem[]): string | undefined {
  const last = partsOf(history.at(-1)).at(-1);
  const result = typeof last === 'object' && last.name === 'set_reminder' ? String(last.result) : '';
  return result.startsWith('The reminder is set') ? result : undefined;
}

/** Keeps a very small model from parroting the user or repeating its last reply. */
export function createTinyChat(model: Model): TinyChat {
  const template = readPrompt('tool-result').join('\n\n');
  const withResult = (message: string, result: string | undefined): string =>
    result ? template.replace(/\{(message|result)\}/g, (_, key) => (key === 'result' ? result : message)) : message;
  // An example is a message, its reply and, for some, the tool's result that the reply rests on.
  const examples = readPrompt('chat-examples').flatMap((example): HistoryItem[] => {
    const [message = '', reply = '', result] = example.split('\n');
    return [
      { type: 'user', text: withResult(message, result) },
      { type: 'model', response: [reply] },
    ];
  });

  function rewrite(history: HistoryItem[]): HistoryItem[] {
    const plain = history.map((item, index): HistoryItem => {
      if (item.type === 'model') return { type: 'model', response: wordsOf(item) };
      return { ...item, text: withResult(item.text, resultsOf(history[index + 1])) };
    });
    const start = history[0]?.type === 'system' ? 1 : 0;
    const step = KEPT_EXCHANGES * 2;
    const dropped = Math.max(0, Math.floor((plain.length - start) / step) - 1) * step;
    return plain.toSpliced(start, dropped, ...examples);
  }

  function sampling(history: HistoryItem[]): object {
    const lastReply = model.tokenize(wordsOf(history.at(-3)).join(' '));
    const results = resultsOf(history.at(-1));
    const facts = new Set([results, ` ${results}`].flatMap((text) => model.tokenize(text)));
    const punishTokensFilter = (recent: number[]): number[] =>
      [...recent, ...lastReply].filter((token) => !facts.has(token));
    return { temperature: 0, repeatPenalty: { lastTokens: 64, penalty: 1.1, punishTokensFilter } };
  }

  return { rewrite, sampling, readyReply };
}
