import { pino } from 'pino';
import { combinedStatus, type Slot } from '../../models/slot.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import { readEnvironment } from '../../settings/environment.ts';
import { openSettings } from '../../settings/settings.ts';
import { openSpeech, type Speech } from '../../voice/open-speech.ts';
import { withProgress } from '../terminal/with-progress.ts';

/** An engine's failure says what to do, so it is shown without a stack. */
export function explained(error: Error): never {
  throw new SetupError(error.message);
}

/** Loads one side of the speech that the settings choose. Its processes end with the command. */
export async function loadSpeech(
  side: 'voice' | 'hearing',
  env: NodeJS.ProcessEnv,
): Promise<{ speech: Speech; language: string }> {
  const { home, modelsDir } = readEnvironment(env);
  const settings = openSettings(home, env);
  const speech = openSpeech(settings, modelsDir, pino({ enabled: false }), env);
  const isWanted = (slot: Slot<unknown>): boolean => (slot === speech.voice) === (side === 'voice');
  for (const slot of speech.slots) if (!isWanted(slot)) void slot.close();
  const wanted = speech.slots.filter(isWanted);
  await withProgress(() => combinedStatus(wanted), Promise.all(wanted.map((slot) => slot.lease()))).catch(explained);
  return { speech, language: settings.get('LANGUAGE') };
}
