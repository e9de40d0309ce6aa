import { type Logger, pino } from 'pino';
import { combinedStatus, type Slot } from '../../models/slot.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import { readEnvironment } from '../../settings/environment.ts';
import { openSettings, type Settings } from '../../settings/settings.ts';
import { withProgress } from '../terminal/with-progress.ts';

/** An engine's failure says what to do, so it is shown without a stack. */
export function explained(error: Error): never {
  throw new SetupError(error.message);
}

/** Loads one side of the speech that the settings choose. Its processes end with the command. */
export async function loadSpeech<Side extends Slot<unknown> | { slots: Slot<unknown>[] }>(
  open: (settings: Settings, dir: string, log: Logger, env: NodeJS.ProcessEnv) => Side,
  env: NodeJS.ProcessEnv,
): Promise<{ speech: Side; language: string }> {
  const { home, modelsDir } = readEnvironment(env);
  const settings = openSettings(home, env);
  const speech = open(settings, modelsDir, pino({ enabled: false }), env);
  const slots: Slot<unknown>[] = 'slots' in speech ? speech.slots : [speech];
  await withProgress(() => combinedStatus(slots), Promise.all(slots.map((slot) => slot.lease()))).catch(explained);
  return { speech, language: settings.get('LANGUAGE') };
}
