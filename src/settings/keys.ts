import { DEFAULT_MODELS } from './default-models.ts';
import { LANGUAGES } from './languages.ts';
import { KOKORO_VOICES, PIPER_VOICES } from './voices.ts';

/** Each preference's choices, default first. */
export const PREFERENCES = {
  LLM_PROVIDER: ['Local', 'Ollama', 'Groq', 'OpenAI', 'Anthropic', 'Custom'],
  STT_PROVIDER: ['local', 'groq', 'vosk'],
  WHISPER_MODEL_SIZE: ['base', 'tiny', 'small'],
  TTS_PROVIDER: ['Piper', 'Kokoro', 'ElevenLabs', 'CAMB.ai'],
  PIPER_VOICE: PIPER_VOICES,
  KOKORO_VOICE: KOKORO_VOICES,
  LANGUAGE: ['en', 'auto', ...LANGUAGES.slice(1)] as string[],
  PERSONALITY: ['caring', 'tsundere', 'genki', 'kuudere', 'yandere', 'dandere', 'professional'] as string[],
  HITL_MODE: ['external', 'always', 'never'],
  LISTEN_MODE: ['open', 'wake', 'push'],
  MCP_MEMORY: ['off', 'on'],
} as const;

export interface FreeText {
  default?: string;
  /** Returns the value in its standard form, or throws an error that finishes the sentence "KEY …". */
  clean?: (value: string) => string;
}

function webAddress(value: string): string {
  const url = URL.parse(value);
  if (!url || !['http:', 'https:'].includes(url.protocol)) throw new Error('must start with http:// or https://');
  if (url.username || url.password || url.search || url.hash) {
    throw new Error('must be a plain address, with no password, query or fragment');
  }
  return url.href.replace(/\/+$/, '');
}

function timeZone(value: string): string {
  try {
    const standard = new Intl.DateTimeFormat('en', { timeZone: value }).resolvedOptions().timeZone;
    // Intl answers with old names, such as Europe/Kiev for Europe/Kyiv.
    return standard.toLowerCase() === value.toLowerCase() ? standard : value;
  } catch {
    throw new Error('must be a time zone such as Europe/London');
  }
}

const wholeNumber =
  (least: number, most: number) =>
  (value: string): string => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return value;
    throw new Error(`must be a whole number from ${least} to ${most}`);
  };

const days = wholeNumber(1, 36_500);

const addressLike =
  (example: string, ...protocols: string[]) =>
  (value: string): string => {
    const url = URL.parse(value);
    if (url?.hostname && protocols.includes(url.protocol.slice(0, -1))) return value;
    throw new Error(`must be like ${example}, with any special character of a password percent-encoded`);
  };

function emailAddress(value: string): string {
  if (/^[^\s@<>,;"]+@[^\s@<>,;"]+$/.test(value)) return value;
  throw new Error('must be one e-mail address');
}

function hoursOfDay(value: string): string {
  const times = value.split(/\s*[-–]\s*/).map((time) => /^([01]?\d|2[0-3])(?:[:.]([0-5]\d))?$/.exec(time));
  if (times.length !== 2 || times.includes(null)) throw new Error('must be like 22:00-07:00');
  return times.map((time) => `${time?.[1]?.padStart(2, '0')}:${time?.[2] ?? '00'}`).join('-');
}

function headerSafe(value: string): string {
  if (/^[!-~]+$/.test(value)) return value;
  throw new Error('holds a space or a character that no key has; copy it again');
}

export const TEXT_SETTINGS = {
  LOCAL_MODEL: { default: DEFAULT_MODELS.LOCAL_MODEL },
  OLLAMA_MODEL: { default: DEFAULT_MODELS.OLLAMA_MODEL },
  GROQ_MODEL: { default: DEFAULT_MODELS.GROQ_MODEL },
  OPENAI_MODEL: { default: DEFAULT_MODELS.OPENAI_MODEL },
  ANTHROPIC_MODEL: { default: DEFAULT_MODELS.ANTHROPIC_MODEL },
  CUSTOM_MODEL: { default: DEFAULT_MODELS.CUSTOM_MODEL },
  OLLAMA_BASE_URL: { default: 'http://127.0.0.1:11434', clean: webAddress },
  CUSTOM_BASE_URL: { clean: webAddress },
  CONTEXT_TOKENS: { clean: wholeNumber(2048, 10_000_000) },
  TIME_ZONE: { default: Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC', clean: timeZone },
  OWNER_EMAIL: { clean: emailAddress },
  QUIET_HOURS: { clean: hoursOfDay },
  SEARXNG_URL: { clean: webAddress },
  VOSK_MODEL: {},
  RUN_RETENTION_DAYS: { default: '30', clean: days },
  DELIVERY_RETENTION_DAYS: { default: '30', clean: days },
  NOTIFICATION_RETENTION_DAYS: { default: '90', clean: days },
  CONVERSATION_RETENTION_DAYS: { default: '365', clean: days },
  HANDOVER_RETENTION_DAYS: { clean: days },
} satisfies Record<string, FreeText>;

export const CREDENTIALS = {
  OLLAMA_API_KEY: { clean: headerSafe },
  GROQ_API_KEY: { clean: headerSafe },
  OPENAI_API_KEY: { clean: headerSafe },
  ANTHROPIC_API_KEY: { clean: headerSafe },
  CUSTOM_API_KEY: { clean: headerSafe },
  COMPOSIO_API_KEY: { clean: headerSafe },
  ELEVENLABS_API_KEY: { clean: headerSafe },
  ELEVENLABS_VOICE_ID: { clean: headerSafe },
  CAMB_API_KEY: { clean: headerSafe },
  CAMB_VOICE_ID: { clean: headerSafe },
  IMAP_URL: { clean: addressLike('imaps://user:password@host', 'imap', 'imaps') },
  SMTP_URL: { clean: addressLike('smtps://user:password@host', 'smtp', 'smtps') },
  CALENDAR_URL: { clean: addressLike('https://host/calendar.ics', 'http', 'https', 'webcal') },
} satisfies Record<string, FreeText>;

/** With a key and no address of its own, Ollama means its cloud. */
export const OLLAMA_CLOUD = 'https://ollama.com';

/** A key belongs to the host that it was saved for. */
export const KEY_OF_ADDRESS = { OLLAMA_BASE_URL: 'OLLAMA_API_KEY', CUSTOM_BASE_URL: 'CUSTOM_API_KEY' } as const;

export type Values = { [Key in keyof typeof PREFERENCES]: (typeof PREFERENCES)[Key][number] } & Record<
  keyof typeof TEXT_SETTINGS | keyof typeof CREDENTIALS,
  string
>;
export type SettingKey = keyof Values;

export const SETTING_KEYS = Object.keys({ ...PREFERENCES, ...TEXT_SETTINGS, ...CREDENTIALS }) as SettingKey[];
