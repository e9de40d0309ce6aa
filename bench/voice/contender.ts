import { modelsDir } from '../../test/support/folders.ts';
import { launchBeckon } from '../launch-beckon.ts';
import { familyOf, measureCpu, wantsCpu } from '../measure-usage.ts';
import type { Server } from '../start-process.ts';
import { type PacedModel, startPacedModel } from './paced-model.ts';

const SAMPLE_MS = 150;
/** Listening alone takes far less than this share of a core. */
const IDLE_PERCENT = 15;
const MOST_SAMPLES = 200;

/** A running voice agent, with a scripted model of its own. */
export interface Contender extends Server {
  model: PacedModel;
  /** Whether its client asks for Beckon's streaming events. */
  streaming: boolean;
  /** Resolves once it has next to nothing to do, or after 30 s. */
  fallIdle(): Promise<void>;
  /** Ends a reply that goes on after the client has hung up. */
  cutOff?(): Promise<unknown>;
}

export async function enter(
  launch: (modelUrl: string) => Promise<Server & Pick<Contender, 'cutOff'>>,
  streaming = false,
): Promise<Contender> {
  const model = await startPacedModel();
  const server = await launch(model.url);
  return {
    ...server,
    model,
    streaming,
    async fallIdle() {
      const pids = await familyOf(server.pid);
      for (let samples = 0; samples < MOST_SAMPLES; samples++) {
        // On a crowded machine, a busy process may get little CPU.
        if ((await measureCpu(pids, SAMPLE_MS)) < IDLE_PERCENT && !(await wantsCpu(pids))) return;
      }
    },
    stop: () => server.stop().finally(model.close),
  };
}

export interface BeckonEntry {
  settings?: Record<string, string>;
  streaming?: boolean;
  furnish?(home: string): Promise<void>;
}

export const usingModel = (url: string): Record<string, string> => ({
  BECKON_MODELS_DIR: modelsDir,
  BECKON_LLM_PROVIDER: 'Custom',
  BECKON_CUSTOM_BASE_URL: url,
  BECKON_CUSTOM_MODEL: 'scripted',
});

export function enterBeckon({ settings, streaming = true, furnish }: BeckonEntry = {}): Promise<Contender> {
  return enter((url) => launchBeckon({ ...usingModel(url), ...settings }, furnish), streaming);
}
