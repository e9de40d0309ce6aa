export interface ModelChoice {
  provider: 'Local' | 'Ollama' | 'Groq' | 'OpenAI' | 'Anthropic' | 'Custom';
  model: string;
  apiKey?: string;
  /** Overrides the provider's address. It ends in `/v1`, except for Ollama. */
  baseUrl?: string;
  /** The owner's override. */
  contextTokens?: number;
}
