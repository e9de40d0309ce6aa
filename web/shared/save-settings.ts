import type { SettingsView } from '../../src/protocol/settings.ts';
import { request } from './request.ts';

/** Saves values by key, each in the group that it belongs to. `null` removes one. Locked keys are left alone. */
export function saveSettings(
  view: SettingsView,
  values: Record<string, string | null>,
): Promise<{ restart_required: boolean }> {
  const change: Record<string, Record<string, string | null>> = {};
  for (const [key, value] of Object.entries(values)) {
    const group = key in view.credentials ? 'credentials' : key in view.preferences ? 'preferences' : 'text_settings';
    if (!view.locked.includes(key)) change[group] = { ...change[group], [key]: value?.trim() ?? null };
  }
  return request('PUT', '/api/settings', change);
}
