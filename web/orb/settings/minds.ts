export interface Mind {
  name: string;
  summary: string;
  /** Where the key comes from. */
  keyHint?: string;
  needsKey?: boolean;
  addressExample?: string;
}

/** By `LLM_PROVIDER` value. */
export const minds: Record<string, Mind> = {
  Local: { name: 'Built-in', summary: 'Private, no key' },
  Ollama: {
    name: 'Ollama',
    summary: 'Your own models',
    keyHint: 'Only Ollama’s cloud needs one.',
    addressExample: 'http://127.0.0.1:11434',
  },
  Groq: { name: 'Groq', summary: 'Fast, in the cloud', keyHint: 'Create one at console.groq.com.', needsKey: true },
  OpenAI: { name: 'OpenAI', summary: 'GPT models', keyHint: 'Create one at platform.openai.com.', needsKey: true },
  Anthropic: {
    name: 'Anthropic',
    summary: 'Claude models',
    keyHint: 'Create one in the Claude Console.',
    needsKey: true,
  },
  Custom: {
    name: 'Custom',
    summary: 'Compatible server',
    keyHint: 'Leave it empty if the server needs none.',
    addressExample: 'http://127.0.0.1:1234/v1',
  },
};
