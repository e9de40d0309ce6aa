import { type ReactNode, useId } from 'react';
import type { SettingsView } from '../../../src/protocol/settings.ts';

export interface Form {
  view: SettingsView;
  /** What the owner has changed, by key. */
  edits: Record<string, string>;
  edit(key: string, value: string): void;
}

interface Props {
  form: Form;
  setting: string;
  label: string;
  hint?: string;
  placeholder?: string;
  required?: boolean;
  autoFocus?: boolean;
  nameChoice?(choice: string): string;
}

export const lockedHint = (setting: string): string => `Fixed by the environment (BECKON_${setting}).`;

/** A list, a text box or a secret, as the server describes the key; nothing, for a key that it does not have. */
export function SettingField({
  form,
  setting,
  label,
  hint,
  placeholder,
  required,
  autoFocus,
  nameChoice,
}: Props): ReactNode {
  const id = useId();
  const { view, edits, edit } = form;
  const choices = view.choices[setting];
  const credential = view.credentials[setting];
  const stored = view.preferences[setting] ?? view.text_settings[setting];
  if (stored === undefined && !credential) return null;

  const locked = view.locked.includes(setting);
  const note = locked ? lockedHint(setting) : credential?.set ? 'Saved. Enter another to replace it.' : hint;
  const control = {
    id,
    className: 'input',
    disabled: locked,
    value: edits[setting] ?? stored ?? '',
    'aria-describedby': note ? `${id}-note` : undefined,
    onChange: (event: { target: { value: string } }): void => edit(setting, event.target.value),
  };

  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {choices ? (
        <select {...control}>
          {choices.map((choice) => (
            <option key={choice} value={choice}>
              {nameChoice?.(choice) ?? choice}
            </option>
          ))}
        </select>
      ) : (
        <input
          {...control}
          type={credential ? 'password' : 'text'}
          placeholder={credential?.set ? credential.masked : placeholder}
          required={required && !credential?.set}
          // biome-ignore lint/a11y/noAutofocus: only when the sheet was opened in order to fill in this field.
          autoFocus={autoFocus}
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
        />
      )}
      {note && (
        <p id={`${id}-note`} className="hint">
          {note}
        </p>
      )}
    </div>
  );
}
