import { z } from 'zod';
import { isConfigured, modelChoice } from '../agent/model-choice.ts';
import { SERVICES } from '../agent/providers/services.ts';
import { openInBrowser } from '../apps/connected/open-in-browser.ts';
import type { Core } from '../core.ts';
import { HttpError } from '../server/http-error.ts';
import { DEFAULT_MODELS } from '../settings/default-models.ts';
import { PREFERENCES, type Values } from '../settings/keys.ts';
import type { Settings } from '../settings/settings.ts';

type Provider = Values['LLM_PROVIDER'];
type Choice = ReturnType<typeof modelChoice>;

const KEY_PAGES = { ollama: 'https://ollama.com/settings/keys', groq: 'https://console.groq.com/keys' };
const NOT_FOR_CHAT = /embed|whisper|tts|transcribe|audio|realtime|image|dall-e|sora|moderation|guard|orpheus/i;
const LIST_TIMEOUT_MS = 5000;

const provider = z.enum(PREFERENCES.LLM_PROVIDER);
const catalog = z.object({
  providers: z.array(z.object({ id: provider, name: z.string(), key_optional: z.boolean(), connected: z.boolean() })),
  current: z.object({ provider, model: z.string() }),
});
const modelList = z.object({ models: z.array(z.object({ id: z.string(), name: z.string() })), source: z.string() });
const selection = z.object({ provider, model: z.string().trim().min(1), api_key: z.string().optional() });
const selected = z.object({ saved: z.literal(true), provider, model: z.string() });
const refreshed = z.object({ saved: z.literal(true), models: z.number() });
const keyPage = z.object({ target: z.enum(['ollama', 'groq']) });
const servedModels = z.object({ data: z.array(z.object({ id: z.string() })).nullable() });

const prefixOf = (name: Provider): Uppercase<Provider> => name.toUpperCase() as Uppercase<Provider>;

/** The choice that would be in force with this provider. */
const choiceOf = (settings: Settings, name: Provider): Choice =>
  modelChoice({ ...settings, get: (key) => (key === 'LLM_PROVIDER' ? (name as never) : settings.get(key)) });

/** The chat models that a provider says it has. */
async function askProvider(choice: Choice): Promise<string[]> {
  if (choice.provider === 'Local' || !isConfigured(choice)) return [];
  const { apiKey = '', baseUrl = SERVICES[choice.provider].baseUrl ?? '' } = choice;
  const { createCloudService } = await import('../models/cloud/cloud-service.ts');
  const service = createCloudService({
    label: SERVICES[choice.provider].label,
    apiKey,
    keyOptional: true,
    silenceMs: LIST_TIMEOUT_MS,
    baseUrl: choice.provider === 'Ollama' ? `${baseUrl.replace(/\/(api|v1)$/, '')}/v1` : baseUrl,
    headers: {
      ...(choice.provider === 'Anthropic'
        ? { 'x-api-key': apiKey, 'anthropic-version': '2023-06-01' }
        : apiKey && { authorization: `Bearer ${apiKey}` }),
    },
  });
  const { data } = await service.json('/models', servedModels, new AbortController().signal).finally(service.close);
  return (data ?? []).flatMap(({ id }) => (NOT_FOR_CHAT.test(id) ? [] : id)).sort();
}

/** The chosen model comes first, since the page selects the first. */
function withChosen({ provider: name, model }: Choice, served: string[]): string[] {
  const fallback = served.length ? [] : [DEFAULT_MODELS[`${prefixOf(name)}_MODEL`]];
  return [...new Set([model, ...fallback, ...served])].filter(Boolean);
}

/** The calls that Yumii's own pages make beyond the documented local API. */
export function modelPickerRoutes({ listeners, settings, env }: Pick<Core, 'listeners' | 'settings' | 'env'>): void {
  const app = listeners.owner;

  app.get('/api/llm/catalog', { schema: { response: { 200: catalog } } }, () => ({
    providers: PREFERENCES.LLM_PROVIDER.map((id) => ({
      id,
      name: id,
      // The page hides its key field for these.
      key_optional: id === 'Local' || id === 'Ollama',
      connected: Boolean(choiceOf(settings, id).apiKey),
    })),
    current: modelChoice(settings),
  }));

  app.get(
    '/api/llm/models/:provider',
    { schema: { params: z.object({ provider }), response: { 200: modelList } } },
    async ({ params }) => {
      const choice = choiceOf(settings, params.provider);
      // With a wrong key the picker must still offer a model, or the key could not be replaced there.
      const served = await askProvider(choice).catch((): string[] => []);
      const isOllama = choice.provider === 'Ollama';
      const ids = withChosen(choice, served);
      const offered = isOllama ? ids.filter((id) => served.includes(id)) : ids;
      return { models: offered.map((id) => ({ id, name: id })), source: isOllama ? 'local' : 'catalog' };
    },
  );

  app.post('/api/llm/refresh', { schema: { response: { 200: refreshed } } }, async () => {
    const choice = modelChoice(settings);
    const served = await askProvider(choice).catch((error: Error) => {
      throw new HttpError(502, error.message);
    });
    return { saved: true as const, models: withChosen(choice, served).length };
  });

  app.post('/api/llm/select', { schema: { body: selection, response: { 200: selected } } }, ({ body }) => {
    const prefix = prefixOf(body.provider);
    const stored = choiceOf(settings, body.provider);
    if (!isConfigured({ ...stored, apiKey: body.api_key?.trim() || stored.apiKey })) {
      const missing = body.provider === 'Custom' ? 'CUSTOM_BASE_URL in the settings' : 'an API key';
      throw new HttpError(400, `${body.provider} needs ${missing} first.`);
    }
    settings.update({
      preferences: { LLM_PROVIDER: body.provider },
      text_settings: { [`${prefix}_MODEL`]: body.model },
      credentials: body.api_key ? { [`${prefix}_API_KEY`]: body.api_key } : {},
    });
    return { saved: true as const, provider: body.provider, model: body.model };
  });

  app.post(
    '/api/open-external',
    { schema: { body: keyPage, response: { 200: z.object({ opened: z.string() }) } } },
    async ({ body }) => {
      await openInBrowser(KEY_PAGES[body.target], env);
      return { opened: KEY_PAGES[body.target] };
    },
  );
}
