/** Each provider's quickest current model that calls tools well. */
export const DEFAULT_MODELS = {
  LOCAL_MODEL: 'auto',
  OLLAMA_MODEL: 'qwen3:4b-instruct',
  GROQ_MODEL: 'openai/gpt-oss-120b',
  OPENAI_MODEL: 'gpt-6-luna',
  ANTHROPIC_MODEL: 'claude-haiku-5-5',
  CUSTOM_MODEL: '',
};
