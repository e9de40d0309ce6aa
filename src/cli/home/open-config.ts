import type { SettingsChange, SettingsView } from '../../protocol/settings.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import { ExitError } from '../exit-error.ts';
import { tell } from '../terminal/output.ts';
import { openHome } from './open-home.ts';

export interface Setting {
  key: string;
  /** Masked when it is a secret, and empty when there is none. */
  value: string;
  secret: boolean;
  /** An environment variable fixes it. */
  locked: boolean;
  choices?: string[];
}

export interface Config {
  list(): Promise<Setting[]>;
  find(key: string): Promise<Setting>;
  /** These two resolve to the setting as it then is. */
  set(setting: Setting, value: string): Promise<Setting>;
  unset(setting: Setting): Promise<Setting>;
}

function flatten({ preferences, text_settings, credentials, choices, locked }: SettingsView): Setting[] {
  const masked = Object.entries(credentials).map(([key, { masked }]) => [key, masked] as const);
  return [...Object.entries({ ...preferences, ...text_settings }), ...masked].map(([key, value]) => ({
    key,
    value,
    secret: key in credentials,
    locked: locked.includes(key),
    choices: choices[key],
  }));
}

/** Goes through a running server, which knows what its own environment fixes and has a change before the next command. */
export function openConfig(): Config {
  const home = openHome();
  const { server } = home;
  const list = async (): Promise<Setting[]> =>
    flatten(await (server?.settings.get() ?? (await home.settings()).view()));

  async function find(spelling: string): Promise<Setting> {
    const key = spelling
      .toUpperCase()
      .replaceAll('-', '_')
      .replace(/^BECKON_/, '');
    const found = (await list()).find((setting) => setting.key === key);
    if (found) return found;
    // What follows an equals sign may be a secret.
    if (key.includes('=')) throw new ExitError('usage', 'Put a space between the key and its value, not "=".');
    throw new ExitError('usage', `There is no setting ${key}. "beckon config list" shows them all.`);
  }

  async function save({ key }: Setting, change: SettingsChange): Promise<Setting> {
    home.make();
    const before = await list();
    await (server ? server.settings.update(change) : (await home.settings()).update(change));
    const after = await list();
    for (const [at, other] of after.entries()) {
      const dropped = other.secret && other.key !== key && before[at]?.value && !other.value;
      if (dropped) tell(`${other.key} was removed, since it was saved for another host. Set it again.`);
    }
    return after.find((setting) => setting.key === key) as Setting;
  }

  function changeOf({ key, secret, choices }: Setting, value: string | null): SettingsChange {
    return { [secret ? 'credentials' : choices ? 'preferences' : 'text_settings']: { [key]: value } };
  }

  return {
    list,
    find,
    set(setting, value) {
      if (value.trim()) return save(setting, changeOf(setting, value));
      throw new ExitError('usage', `The value is empty. To remove it, run "beckon config unset ${setting.key}".`);
    },
    async unset(setting) {
      const { key, locked, choices } = setting;
      if (locked) throw new SetupError(`${key} is fixed by BECKON_${key} in the environment. Remove it there.`);
      if (!choices) return save(setting, changeOf(setting, null));
      // A change cannot remove a preference, but even an empty one has the files read again.
      home.make();
      (await home.settings()).saveSection(key, undefined);
      return save(setting, {});
    },
  };
}
