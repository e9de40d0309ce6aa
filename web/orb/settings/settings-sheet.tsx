import { type ReactNode, type SyntheticEvent, useState } from 'react';
import type { ModelCheck, SettingsView } from '../../../src/protocol/settings.ts';
import { Problem } from '../../shared/problem.tsx';
import { request } from '../../shared/request.ts';
import { saveSettings } from '../../shared/save-settings.ts';
import { useResource } from '../../shared/use-resource.ts';
import { Panel } from '../parts/panel.tsx';
import type { Companion } from '../state/create-companion.ts';
import { CharacterFields } from './character-fields.tsx';
import { ListeningFields } from './listening-fields.tsx';
import { MindFields } from './mind-fields.tsx';
import './settings.css';

/** Why the sheet is open: a first run, a key that was refused, or the owner's own wish. */
export type SettingsReason = 'welcome' | 'key' | 'settings';

interface Props {
  companion: Companion;
  reason: SettingsReason;
  onSaved(): void;
  onClose(): void;
}

export function SettingsSheet({ companion, reason, onSaved, onClose }: Props): ReactNode {
  const [saves, setSaves] = useState(0);
  const { data: view, problem } = useResource<SettingsView>('/api/settings', saves);
  const [edits, setEdits] = useState<Record<string, string>>({});
  const [outcome, setOutcome] = useState<{ busy?: boolean; note?: string; problem?: string }>({});
  const provider = edits.LLM_PROVIDER ?? view?.preferences.LLM_PROVIDER ?? 'Local';
  const welcome = reason === 'welcome';

  function edit(key: string, value: string): void {
    setEdits({ ...edits, [key]: value });
    if (!outcome.busy) setOutcome({});
  }

  async function save(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (!view || outcome.busy) return;
    try {
      setOutcome({ busy: true, note: 'Saving…' });
      // Saving the provider, changed or not, is what ends the first run.
      const saved = await saveSettings(view, { ...edits, LLM_PROVIDER: provider });
      setEdits(Object.fromEntries(Object.entries(edits).filter(([key]) => !(key in view.credentials))));
      setSaves(saves + 1);
      onSaved();
      // The built-in model may still be downloading, and reports its own faults.
      if (provider !== 'Local') {
        setOutcome({ busy: true, note: 'Saved. Trying the model…' });
        const check = await request<ModelCheck>('POST', '/api/settings/test');
        if (!check.ok) throw new Error(`Saved, but the model did not answer. ${check.message}`);
      }
      if (saved.restart_required) setOutcome({ note: 'Saved. Restart Beckon to apply it.' });
      else if (reason === 'settings')
        setOutcome({ note: provider === 'Local' ? 'Saved.' : 'Saved. The model answers.' });
      else onClose();
    } catch (error) {
      setOutcome({ problem: (error as Error).message });
    }
  }

  return (
    <Panel title={welcome ? 'Choose a mind' : 'Settings'} takesFocus={!welcome} onClose={onClose}>
      <form className="settings" onSubmit={save}>
        <div className="panel-body">
          {welcome && (
            <p className="welcome">No hurry: you can talk or type right now, and the built-in one will answer.</p>
          )}
          {view && <MindFields form={{ view, edits, edit }} provider={provider} focusKey={reason === 'key'} />}
          {view && !welcome && <CharacterFields form={{ view, edits, edit }} />}
          {view && !welcome && companion.state().status?.voice && (
            <ListeningFields form={{ view, edits, edit }} companion={companion} />
          )}
        </div>
        <div className="settings-foot">
          <Problem>{outcome.problem ?? problem}</Problem>
          <p className="hint" role="status">
            {outcome.note}
          </p>
          <button type="submit" className="button primary" disabled={!view} aria-busy={outcome.busy}>
            {welcome ? 'Use this mind' : 'Save'}
          </button>
        </div>
      </form>
    </Panel>
  );
}
