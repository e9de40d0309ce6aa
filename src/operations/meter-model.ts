import type { LanguageModel, ModelEvent, ModelRequest } from '../agent/language-model.ts';
import { createDurations, type Durations } from './durations.ts';
import { by, counter, histogram, type Metric } from './format-metrics.ts';

/** They outlive each model, which is opened anew when the settings change. */
export interface ModelCounts {
  calls: Record<'done' | 'failed' | 'cancelled', number>;
  tokens: Record<'input' | 'output', number>;
  firstEvent: Durations;
}

export const createModelCounts = (): ModelCounts => ({
  calls: { done: 0, failed: 0, cancelled: 0 },
  tokens: { input: 0, output: 0 },
  firstEvent: createDurations(),
});

/** The same model, with its calls counted. */
export function meterModel(model: LanguageModel, counts: ModelCounts): LanguageModel {
  async function* stream(request: ModelRequest, signal: AbortSignal): AsyncIterable<ModelEvent> {
    const start = performance.now();
    let begun = false;
    let outcome: keyof ModelCounts['calls'] = 'cancelled';
    try {
      for await (const event of model.stream(request, signal)) {
        if (!begun) counts.firstEvent.add(performance.now() - start);
        begun = true;
        if (event.type === 'usage') {
          counts.tokens.input += event.usage.inputTokens;
          counts.tokens.output += event.usage.outputTokens;
        }
        yield event;
      }
      outcome = 'done';
    } catch (error) {
      if (!signal.aborted) outcome = 'failed';
      throw error;
    } finally {
      counts.calls[outcome]++;
    }
  }
  // Not a copy, which would freeze the model's getters.
  return Object.create(model, { stream: { value: stream } });
}

export const modelMetrics = ({ calls, tokens, firstEvent }: ModelCounts): Metric[] => [
  counter('beckon_model_calls_total', 'Calls that this node made to the language model.', by('outcome', calls)),
  counter('beckon_model_tokens_total', 'Tokens of those calls, as the model counted them.', by('direction', tokens)),
  histogram('beckon_model_first_token_seconds', 'From a call to the start of its reply.', firstEvent.samples()),
];
