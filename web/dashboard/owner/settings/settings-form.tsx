import { type ReactNode, useState } from 'react';
import type { SettingsView } from '../../../../src/protocol/settings.ts';
import type { Form as Fields } from '../../../orb/settings/setting-field.tsx';
import { request } from '../../../shared/request.ts';
import { saveSettings } from '../../../shared/save-settings.ts';
import { Form } from '../../kit/form.tsx';

/** `value` is the edited one if there is one, and otherwise the saved one. */
export type Draft = Fields & { value(key: string): string };

interface Props {
  view: SettingsView;
  submit?: string;
  done?: string;
  /** Saved even if it has not been edited. */
  always?: string;
  afterSave?(): unknown;
  children(form: Draft): ReactNode;
}

/** Saves only what was edited, so that it never undoes a change made elsewhere meanwhile. */
export function SettingsForm({
  view,
  submit = 'Save',
  done = 'Saved.',
  always,
  afterSave,
  children,
}: Props): ReactNode {
  const [edits, setEdits] = useState<Record<string, string>>({});
  // What a save led to, until the page's own copy catches up.
  const [saved, setSaved] = useState<{ after: SettingsView; view: SettingsView }>();
  const shown = saved?.after === view ? saved.view : view;
  const value = (key: string): string => edits[key] ?? shown.preferences[key] ?? shown.text_settings[key] ?? '';

  async function save(): Promise<void> {
    await saveSettings(view, always ? { ...edits, [always]: value(always) } : edits);
    setSaved({ after: view, view: await request('GET', '/api/settings') });
    setEdits((now) => Object.fromEntries(Object.entries(now).filter(([key, text]) => edits[key] !== text)));
    await afterSave?.();
  }

  return (
    <Form submit={submit} done={done} onSubmit={save}>
      {children({ view: shown, edits, value, edit: (key, text) => setEdits((now) => ({ ...now, [key]: text })) })}
    </Form>
  );
}
