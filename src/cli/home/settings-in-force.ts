import type { SettingKey, Values } from '../../settings/keys.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Home } from './open-home.ts';

/** The home's settings, but a running server's choices win: its environment may not be this command's. */
export async function settingsInForce(home: Home): Promise<Settings> {
  const [settings, view] = await Promise.all([home.settings(), home.server?.settings.get()]);
  const running: Record<string, string> = { ...view?.preferences, ...view?.text_settings };
  return { ...settings, get: <Key extends SettingKey>(key: Key) => (running[key] ?? settings.get(key)) as Values[Key] };
}
