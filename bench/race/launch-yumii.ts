import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { companionReadyAt } from '../launch-beckon.ts';
import { startProcess } from '../start-process.ts';
import { type Contender, enter } from '../voice/contender.ts';
import type { VoicePeers } from './install-peers.ts';
import { offlineEnvironment } from './offline-environment.ts';

/** Yumii's own command on its defaults, but for the language model. With its models in place it downloads nothing. */
export function launchYumii({ yumii, models }: VoicePeers): Promise<Contender> {
  return enter(async (modelUrl) => {
    const env = offlineEnvironment();
    mkdirSync(join(env.HOME, '.yumii'));
    symlinkSync(models, join(env.HOME, '.yumii/models'));
    const model = { LLM_PROVIDER: 'OpenAI', LLM_MODEL: 'scripted', OPENAI_API_KEY: 'unused' };
    const server = await startProcess(
      [yumii, '-m', 'yumii', 'server'],
      { ...env, ...model, OPENAI_BASE_URL: modelUrl, OPENAI_API_BASE: modelUrl, TRANSFORMERS_VERBOSITY: 'error' },
      () => companionReadyAt(env.HOME),
    );
    const newChat = async (): Promise<unknown> =>
      (await fetch(`${server.url}/api/sessions`, { method: 'POST' })).json();
    return { ...server, cutOff: newChat };
  });
}
