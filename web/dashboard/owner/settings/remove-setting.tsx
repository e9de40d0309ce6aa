import type { ReactNode } from 'react';
import type { SettingsView } from '../../../../src/protocol/settings.ts';
import { saveSettings } from '../../../shared/save-settings.ts';
import { ConfirmButton } from '../../kit/confirm-button.tsx';

/** Nothing, for a key that is not stored or that the environment fixes. */
export function RemoveSetting({
  view,
  setting,
  name,
}: {
  view: SettingsView;
  setting: string;
  name: string;
}): ReactNode {
  if (!(view.credentials[setting]?.set || view.text_settings[setting]) || view.locked.includes(setting)) return null;
  return (
    <ConfirmButton
      label="Remove"
      about={name}
      question={`Remove “${name}”?`}
      onConfirm={() => saveSettings(view, { [setting]: null })}
    >
      It is erased from this computer, and Beckon stops using it at once.
    </ConfirmButton>
  );
}
