import type { ReactNode } from 'react';
import type { SettingsView } from '../../../../src/protocol/settings.ts';
import { Loaded } from '../../kit/loaded.tsx';
import { Page } from '../../kit/page.tsx';
import { useLive } from '../../kit/use-live.ts';
import { ModelProgress } from '../model-progress.tsx';
import { useStatus } from '../use-status.ts';
import '../../../orb/settings/settings.css';

const TABS = {
  '/settings': 'Mind',
  '/settings/voice': 'Voice',
  '/settings/listening': 'Listening',
  '/settings/general': 'General',
  '/settings/secrets': 'Secrets',
};

/** What the settings' tabs share. `hasVoice` is false under `--no-voice`. */
export function SettingsPage({ children }: { children(view: SettingsView, hasVoice: boolean): ReactNode }): ReactNode {
  const view = useLive<SettingsView>('/api/settings', ['settings']);
  const status = useStatus().data;
  return (
    <Page title="Settings" lead="Changes apply as soon as you save them." tabs={TABS}>
      <div className="stack settings-parts">
        <Loaded of={view}>{(loaded) => children(loaded, status?.voice ?? true)}</Loaded>
        <ModelProgress models={status?.models} />
      </div>
    </Page>
  );
}
