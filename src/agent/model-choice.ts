import type { Settings } from '../settings/settings.ts';
import type { ModelChoice } from './providers/open-language-model.ts';

/** The language model that the settings name. */
export function modelChoice(settings: Settings): ModelChoice {
  const provider = settings.get('LLM_PROVIDER');
  const prefix = provider.toUpperCase() as Uppercase<typeof provider>;
  return {
    provider,
    model: settings.get(`${prefix}_MODEL`),
    apiKey: (prefix !== 'LOCAL' && settings.get(`${prefix}_API_KEY`)) || undefined,
    baseUrl: ((prefix === 'OLLAMA' || prefix === 'CUSTOM') && settings.get(`${prefix}_BASE_URL`)) || undefined,
    contextTokens: Number(settings.get('CONTEXT_TOKENS')) || undefined,
  };
}

/** Whether the owner has given everything that this provider needs. */
export function isConfigured({ provider, model, apiKey, baseUrl }: ModelChoice): boolean {
  if (provider === 'Local' || provider === 'Ollama') return true;
  return Boolean(provider === 'Custom' ? baseUrl && model : apiKey);
}
