import { readFileSync } from 'node:fs';
import type { HistoryItem } from './engine-types.ts';

const TEMPLATE = readFileSync(new URL('../../../prompts/embedded/tool-result.txt', import.meta.url), 'utf8').trim();

/** For a model that is never shown a tool call, and so cannot speak one: results join the message that they answer. */
export function resultsAsText(history: HistoryItem[]): HistoryItem[] {
  return history.map((item, index) => {
    if (item.type === 'model')
      return { type: 'model', response: item.response.filter((part) => typeof part === 'string') };
    const next = history[index + 1];
    const results =
      next?.type === 'model' ? next.response.flatMap((part) => (typeof part === 'string' ? [] : [part.result])) : [];
    if (!results.length) return item;
    const result = results.map((value) => (typeof value === 'string' ? value : JSON.stringify(value))).join('\n');
    return {
      ...item,
      text: TEMPLATE.replace(/\{(message|result)\}/g, (_, key) => (key === 'result' ? result : item.text)),
    };
  });
}
