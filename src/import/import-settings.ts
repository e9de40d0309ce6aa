import { z } from 'zod';
import type { Core } from '../core.ts';
import { toolkitSlug } from '../protocol/connected.ts';
import type { ImportReport } from '../protocol/import.ts';
import { cleanValue } from '../settings/clean-value.ts';
import {
  CREDENTIALS,
  OLLAMA_CLOUD,
  PREFERENCES,
  SETTING_KEYS,
  type SettingKey,
  TEXT_SETTINGS,
} from '../settings/keys.ts';
import type { Settings } from '../settings/settings.ts';
import type { FileContent } from '../settings/settings-file.ts';
import { claimNew } from './claim-new.ts';
import { translateSettings } from './translate-settings.ts';

const SECTIONS = new Map<string, z.ZodType>([
  ['MCP_SERVERS', z.record(z.string(), z.looseObject({}))],
  ['COMPOSIO_TOOLKITS', z.array(toolkitSlug)],
]);

/**
 * The keys of a provider that Beckon already reaches at another address. Mixing the two sets would send a key, or the
 * owner's conversations, to the wrong host.
 */
function ofAnotherHost(settings: Settings, values: FileContent): string[] {
  return (['OLLAMA', 'CUSTOM'] as const).flatMap((prefix) => {
    const [address, key] = [`${prefix}_BASE_URL`, `${prefix}_API_KEY`] as const;
    const inUse = settings.has(address) || settings.has(key) || settings.get('LLM_PROVIDER').toUpperCase() === prefix;
    const theirs = values[address] ?? (prefix === 'OLLAMA' && values[key] ? OLLAMA_CLOUD : undefined);
    const same = URL.parse(String(theirs))?.origin === URL.parse(settings.get(address))?.origin;
    if (!inUse || !theirs || same) return [];
    const chosen = String(values.LLM_PROVIDER).toUpperCase() === prefix;
    return [address, key, `${prefix}_MODEL`, ...(chosen ? ['LLM_PROVIDER'] : [])];
  });
}

function save(settings: Settings, values: Record<string, string>): void {
  const within = (group: object): Record<string, string> =>
    Object.fromEntries(Object.entries(values).filter(([key]) => key in group));
  settings.update({
    preferences: within(PREFERENCES),
    text_settings: within(TEXT_SETTINGS),
    credentials: within(CREDENTIALS),
  });
}

/** Fills in the settings that Beckon has no value for. Each comes over once, so one that is removed stays so. */
export async function importSettings(
  { db, commit, settings }: Pick<Core, 'db' | 'commit' | 'settings'>,
  written: FileContent,
  report: ImportReport,
): Promise<void> {
  const values = translateSettings(written);
  const rows = await db.selectFrom('imported').select('source_id').where('kind', '=', 'setting').execute();
  const earlier = new Set(rows.map(({ source_id }) => source_id));
  const { choices } = settings.view();
  const foreign = ofAnotherHost(settings, values);
  const accepted: Record<string, string> = {};
  const sections: string[] = [];
  const kept: string[] = [];
  const skip = (what: string, why: string): void => void report.skipped.push({ what, why });

  for (const [name, value] of Object.entries(values)) {
    if (value === undefined || earlier.has(name)) continue;
    const key = SETTING_KEYS.find((candidate) => candidate === name);
    if (foreign.includes(name) || (key ? settings.has(key) : settings.section(name) !== undefined)) kept.push(name);
    else if (SECTIONS.get(name)?.safeParse(value).success) sections.push(name);
    else if (!key)
      skip(name, SECTIONS.has(name) ? 'It is not in a form that Beckon knows.' : 'Beckon has no such setting.');
    else {
      try {
        accepted[key] = cleanValue(key, value, choices[key], 'It');
      } catch (error) {
        skip(key, (error as Error).message);
      }
    }
  }
  // A key is for the address beside it, and must not go to the default one instead.
  if (
    values.OLLAMA_BASE_URL &&
    !accepted.OLLAMA_BASE_URL &&
    accepted.OLLAMA_API_KEY &&
    !settings.has('OLLAMA_BASE_URL')
  ) {
    delete accepted.OLLAMA_API_KEY;
    skip('OLLAMA_API_KEY', 'Its address was not imported.');
  }
  for (const name of kept) {
    if (settings.get(name as SettingKey) !== values[name]) skip(name, 'Beckon has its own, which stays.');
  }

  if (Object.keys(accepted).length) save(settings, accepted);
  for (const name of sections) settings.saveSection(name, values[name]);
  report.settings.push(...Object.keys(accepted), ...sections);
  await commit((trx) => claimNew(trx, 'setting', [...report.settings, ...kept]));
}
