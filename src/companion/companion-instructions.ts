import { readFileSync } from 'node:fs';
import type { Instruction } from '../agent/toolbox.ts';
import { PREFERENCES } from '../settings/keys.ts';
import { personalityFiles } from '../settings/personality-files.ts';
import { readPrompt } from '../settings/read-prompt.ts';
import type { Settings } from '../settings/settings.ts';

/** The owner's own personality is read anew for each turn, so that an edit to its file is heard in the next reply. */
export function companionInstructions(settings: Settings, home: string): Instruction[] {
  const chosen = settings.get('PERSONALITY');
  const ownFile = personalityFiles(home).get(chosen);
  const personality = ownFile
    ? new TextDecoder().decode(readFileSync(ownFile)).trim()
    : readPrompt(`personalities/${PREFERENCES.PERSONALITY.includes(chosen) ? chosen : PREFERENCES.PERSONALITY[0]}`);
  return [
    { access: 'open', text: readPrompt('companion'), builtIn: true },
    { access: 'private', text: personality },
  ];
}
