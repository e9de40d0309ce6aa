import type { Slot } from '../models/slot.ts';
import { readPrompt } from '../settings/read-prompt.ts';
import type { LanguageModel } from './language-model.ts';
import { ModelError } from './model-error.ts';

const TIMEOUT_MS = 60_000;

/** Asks a model for one word, and fails with the reason if none comes. Waiting for the model counts towards the time. */
export async function checkModel({ use }: Pick<Slot<LanguageModel>, 'use'>): Promise<void> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const messages = [{ role: 'user' as const, text: readPrompt('connection-check') }];
  const request = { system: '', messages, tools: [], maxOutputTokens: 16 };
  await use((model) => Array.fromAsync(model.stream(request, signal)), signal).catch((error: unknown) => {
    throw signal.aborted ? new ModelError('network', 'The model gave no answer within a minute.') : error;
  });
}
