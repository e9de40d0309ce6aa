import type { ChatRequest } from '../../models/llama/chat-request.ts';
import type { HistoryItem } from '../../models/llama/engine-types.ts';
import type { ModelRequest } from '../language-model.ts';
import { parseJson } from './parse-json.ts';
import { tidyHistory } from './tidy-history.ts';

/** A request in the embedded engine's form, where a turn of the model holds its calls and their results. */
export function toChatRequest(request: ModelRequest): ChatRequest {
  const { system, openSystem, messages, tools, maxOutputTokens, background, chore } = request;
  const tidy = tidyHistory(messages, { keepCalls: true });
  const results = new Map(tidy.flatMap((message) => (message.role === 'tool' ? [[message.callId, message.text]] : [])));
  const history: HistoryItem[] = system.trim() ? [{ type: 'system', text: system }] : [];

  function modelTurn(): Extract<HistoryItem, { type: 'model' }> {
    const last = history.at(-1);
    if (last?.type === 'model') return last;
    history.push({ type: 'model', response: [] });
    return modelTurn();
  }

  for (const message of tidy) {
    if (message.role === 'user') history.push({ type: 'user', text: message.text });
    if (message.role !== 'assistant') continue;
    const { response } = modelTurn();
    if (message.text) response.push(message.text);
    for (const [index, { id, name, args }] of (message.calls ?? []).entries()) {
      const result = parseJson(results.get(id) ?? '');
      response.push({ type: 'functionCall', name, params: args, result, startsNewChunk: index === 0 });
    }
  }
  modelTurn();
  const asked = messages.findLast(({ role }) => role === 'user')?.text;
  const succeeded = messages.at(-1)?.succeeded;
  return {
    history,
    asked,
    succeeded,
    openSystem,
    tools,
    maxTokens: maxOutputTokens,
    background: background ?? false,
    chore,
  };
}
