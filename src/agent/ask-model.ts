import { fitContext, halfTheHistory } from './fit-context.ts';
import type { LanguageModel, ModelEvent, ModelRequest } from './language-model.ts';
import { ModelError } from './model-error.ts';

/**
 * Streams one reply, after an event that shows what was sent. When the server finds the request too long after all,
 * it is sent again with less history.
 */
export async function* askModel(
  model: LanguageModel,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncIterable<ModelEvent | { type: 'sent'; request: ModelRequest }> {
  let fitted = fitContext(request, model.contextTokens);
  for (;;) {
    let answered = false;
    try {
      yield { type: 'sent', request: fitted };
      for await (const event of model.stream(fitted, signal)) {
        answered = true;
        yield event;
      }
      return;
    } catch (error) {
      const shorter = error instanceof ModelError && error.overflow && !answered && halfTheHistory(fitted);
      if (!shorter) throw error;
      fitted = shorter;
    }
  }
}
