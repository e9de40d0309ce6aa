import type { SettingsView } from '../../../../src/protocol/settings.ts';
import { useLive } from '../../kit/use-live.ts';

/** The owner's, once it is known. */
export function useTimeZone(): string | undefined {
  return useLive<SettingsView>('/api/settings', ['settings']).data?.text_settings.TIME_ZONE || undefined;
}
