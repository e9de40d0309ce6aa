import { ModelError } from '../model-error.ts';
import type { ModelChoice } from './model-choice.ts';
import type { Failure } from './read-failure.ts';

const MAX_QUOTED = 300;
const OVERFLOW_CODES = ['context_length_exceeded', 'exceed_context_size_error', 'request_too_large'];
const SPENT_CODES = ['insufficient_quota', 'billing_error', 'billing_hard_limit_reached', 'blocked_api_access'];
// Providers report these two as a plain 400, with no code of their own.
const OVERFLOW_WORDS =
  /prompt is too long|maximum context length|exceeds? (the )?(\w+ )?context|context (length|window) of|reduce the length of the messages/i;
const SPENT_WORDS = /^Your credit balance is too low|^You have reached your specified .*usage limits/;

/** The server's words, without the key or the partly masked copy of it that some servers send back. */
function quote(said: string, apiKey: string | undefined): string {
  const hidden = apiKey ? said.replaceAll(apiKey, '…').replaceAll(encodeURIComponent(apiKey), '…') : said;
  const words = hidden.slice(0, MAX_QUOTED).split(/\s+/);
  const text = words.map((word) => (word.includes('***') ? '…' : word)).join(' ');
  return text.trim() ? ` It said: ${text.trim()}` : '';
}

/** Says what went wrong and what to do. It keeps no `cause`: that would carry the request and the reply into logs. */
export function explainFailure(failure: Failure, label: string, choice: ModelChoice & { baseUrl: string }): ModelError {
  const { status = 0, invalid, codes, said, socketCode, retryAfterMs } = failure;
  const { provider, model, apiKey } = choice;
  const has = (...wanted: string[]): boolean => codes.some((code) => wanted.includes(code));
  const quoted = quote(said, apiKey);
  const address = new URL(choice.baseUrl).origin;
  const ownServer = provider === 'Ollama' || provider === 'Custom';
  const again = { retryable: true, retryAfterMs };

  if (socketCode && !status) {
    const advice = ownServer ? 'Check that it is running, and its address in Settings.' : 'Check your connection.';
    return new ModelError('network', `${label} could not be reached at ${address} (${socketCode}). ${advice}`, again);
  }
  if (status === 402 || has(...SPENT_CODES) || (invalid && SPENT_WORDS.test(said))) {
    return new ModelError('quota', `${label} says that your credit is used up. Add some, or choose another provider.`);
  }
  if (status === 401 || has('invalid_api_key', 'authentication_error')) {
    const problem = apiKey ? 'rejected the API key. Check it' : 'needs an API key. Add one';
    return new ModelError('auth', `${label} ${problem} in Settings.`);
  }
  if (status === 403) {
    return new ModelError('auth', `${label} refused access. Check that your API key may use "${model}".${quoted}`);
  }
  if (status === 413 || has(...OVERFLOW_CODES) || ((invalid || !status) && OVERFLOW_WORDS.test(said))) {
    const message = `That is more text than "${model}" takes at once. Shorten it, or start a new chat.`;
    return new ModelError('generic', message, { overflow: true });
  }
  if (status === 429 || has('rate_limit_exceeded', 'rate_limit_error')) {
    const message = `${label} says that you have reached its rate limit. Wait a little, or choose another provider.`;
    return new ModelError('quota', message, again);
  }
  if (status === 404 || has('model_not_found', 'model_decommissioned')) {
    const advice = provider === 'Ollama' ? `Run "ollama pull ${model}", or check` : 'Check';
    const what = ownServer ? "the model's name and the address" : "the model's name";
    return new ModelError('generic', `${label} has no model "${model}". ${advice} ${what} in Settings.${quoted}`);
  }
  if ([408, 502, 504].includes(status)) {
    return new ModelError('network', `${label} did not answer (HTTP ${status}). Try again in a moment.`, again);
  }
  // Groq reports a tool call that its model wrote badly as the request's fault.
  if (status >= 500 || status === 498 || has('tool_use_failed') || (!status && said)) {
    return new ModelError('generic', `${label} is busy or failing. Try again in a moment.${quoted}`, again);
  }
  if (status >= 400) {
    return new ModelError(
      'generic',
      `${label} refused the request (HTTP ${status}). Check the model in Settings.${quoted}`,
    );
  }
  return new ModelError(
    'generic',
    `The answer from ${address} was not a model's reply. Check the address in Settings.`,
  );
}
