import { z } from 'zod';
import type { FileContent } from '../settings/settings-file.ts';

/** Yumii's providers that are Beckon's Custom one: the address of each, and the name of its key. */
const COMPATIBLE = new Map<string, [address: string, key: string]>([
  ['google', ['https://generativelanguage.googleapis.com/v1beta/openai', 'GEMINI_API_KEY']],
  ['openrouter', ['https://openrouter.ai/api/v1', 'OPENROUTER_API_KEY']],
  ['deepseek', ['https://api.deepseek.com/v1', 'DEEPSEEK_API_KEY']],
  ['xai', ['https://api.x.ai/v1', 'XAI_API_KEY']],
  ['togetherai', ['https://api.together.xyz/v1', 'TOGETHER_API_KEY']],
  ['mistral', ['https://api.mistral.ai/v1', 'MISTRAL_API_KEY']],
  ['opencode', ['https://opencode.ai/zen/v1', 'OPENCODE_API_KEY']],
]);
const ALIASES = new Map([
  ['together', 'togetherai'],
  ['x.ai', 'xai'],
  ['grok', 'xai'],
]);
const YUMII_CLOUD_MODEL = 'minimax-m3';

const mcpServers = z.array(
  z.object({
    name: z.string(),
    command: z.string(),
    args: z.array(z.coerce.string()).optional(),
    env: z.record(z.string(), z.coerce.string()).nullish(),
  }),
);

/** Yumii lists its MCP servers, and Beckon keeps them by name. */
function serversByName(listed: unknown): unknown {
  const { data } = mcpServers.safeParse(listed);
  if (!data) return listed;
  return Object.fromEntries(data.map(({ name, env, ...server }) => [name, { ...server, env: env ?? undefined }]));
}

/** Yumii's settings under Beckon's names, with those of its defaults that its choice of model rests on. */
export function translateSettings(written: FileContent): FileContent {
  const filled = Object.entries(written).filter(([, value]) => value !== null && String(value).trim() !== '');
  const { LLM_MODEL: model, LAST_SESSION_ID: _, ...values } = Object.fromEntries(filled);
  values.MCP_SERVERS = serversByName(values.MCP_SERVERS);
  if (values.OLLAMA_API_KEY || values.OLLAMA_BASE_URL) values.LLM_PROVIDER ??= 'Ollama';
  const spelling = String(values.LLM_PROVIDER).trim().toLowerCase();
  const provider = ALIASES.get(spelling) ?? spelling;

  const compatible = COMPATIBLE.get(provider);
  if (compatible) {
    const [address, keyName] = compatible;
    const { [keyName]: key, ...rest } = values;
    return { ...rest, LLM_PROVIDER: 'Custom', CUSTOM_BASE_URL: address, CUSTOM_API_KEY: key, CUSTOM_MODEL: model };
  }
  if (provider === 'ollama' && values.OLLAMA_API_KEY) values.OLLAMA_MODEL ??= YUMII_CLOUD_MODEL;
  const modelKey = ['ollama', 'groq', 'openai', 'anthropic'].includes(provider) ? provider.toUpperCase() : 'LLM';
  return model ? { ...values, [`${modelKey}_MODEL`]: model } : values;
}
