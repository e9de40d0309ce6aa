import type { Logger } from 'pino';
import type { ModelStore } from '../../models/store/model-store.ts';
import type { LanguageModel } from '../language-model.ts';
import type { ModelChoice } from './model-choice.ts';
import { SERVICES } from './services.ts';

export type { ModelChoice };

/** Opening a remote model makes no network call. Opening the embedded one downloads and loads it. */
export async function openLanguageModel(
  choice: ModelChoice,
  setup: { store: ModelStore; log: Logger },
): Promise<LanguageModel> {
  if (choice.provider === 'Local') return (await import('./open-local-model.ts')).openLocalModel(choice, setup);
  const { openRemoteModel } = await import('./open-remote-model.ts');
  return openRemoteModel(choice, SERVICES[choice.provider], setup.log);
}
