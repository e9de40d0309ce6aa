import type { HistoryItem, Model } from './engine-types.ts';
import { readParagraphs } from './read-paragraphs.ts';
import { followChat } from './recent-exchanges.ts';

interface TinyChat {
  /** The recent history with example turns, and without tool calls: a model that never sees one cannot speak one. */
  rewrite(history: HistoryItem[], background?: boolean): HistoryItem[];
  sampling(history: HistoryItem[]): object;
  /** The result of the successful call that the history ends in, if it is to be said as it is. */
  readyReply(history: HistoryItem[]): string | undefined;
}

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
  return typeof last === 'object' && last.name === 'set_reminder' ? String(last.result) : undefined;
}

/** Keeps a very small model from parroting the user or repeating its last reply. */
export function createTinyChat(model: Model): TinyChat {
  const template = readParagraphs('tool-result').join('\n\n');
  const withResult = (message: string, result: string | undefined): string =>
    result ? template.replace(/\{(message|result)\}/g, (_, key) => (key === 'result' ? result : message)) : message;
  // An example is a message, its reply and, for some, the tool's result that the reply rests on.
  const examples = readParagraphs('chat-examples').flatMap((example): HistoryItem[] => {
    const [message = '', reply = '', result] = example.split('\n');
    return [
      { type: 'user', text: withResult(message, result) },
      { type: 'model', response: [reply] },
    ];
  });

  const [followLive, followBackground] = [followChat(), followChat()];

  function rewrite(history: HistoryItem[], background = false): HistoryItem[] {
    const plain = history.map((item, index): HistoryItem => {
      if (item.type === 'model') return { type: 'model', response: wordsOf(item) };
      return { ...item, text: withResult(item.text, resultsOf(history[index + 1])) };
    });
    const start = history[0]?.type === 'system' ? 1 : 0;
    const recent = (background ? followBackground : followLive)(plain.slice(start));
    return [...plain.slice(0, start), ...examples, ...recent];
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
