import { SetupError } from '../protocol/setup-error.ts';
import { CREDENTIALS, type FreeText, type SettingKey, TEXT_SETTINGS } from './keys.ts';

const MAX_VALUE_CHARACTERS = 4096;
const FREE_TEXT: Partial<Record<SettingKey, FreeText>> = { ...TEXT_SETTINGS, ...CREDENTIALS };

/**
 * Checks one value, and returns it in its standard form; a blank one comes back empty.
 * `label` names the key and its source in the error.
 */
export function cleanValue(
  key: SettingKey,
  raw: unknown,
  choices: readonly string[] | undefined,
  label: string,
): string {
  if (typeof raw !== 'string' && typeof raw !== 'number') throw new SetupError(`${label} must be text in quotes.`);
  const value = String(raw).trim();
  if (!value) return '';
  if (value.length > MAX_VALUE_CHARACTERS || /\p{Cc}/u.test(value)) {
    throw new SetupError(`${label} must be one line of at most ${MAX_VALUE_CHARACTERS} characters.`);
  }
  if (choices) {
    const choice = choices.find((candidate) => candidate.toLowerCase() === value.toLowerCase());
    if (choice) return choice;
    throw new SetupError(`${label} cannot be "${value}". Choose one of: ${choices.join(', ')}.`);
  }
  try {
    return FREE_TEXT[key]?.clean?.(value) ?? value;
  } catch (error) {
    throw new SetupError(`${label} ${(error as Error).message}.`);
  }
}
