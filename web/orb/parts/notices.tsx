import { AppWindow, CircleAlert, MicOff, Sparkle, Unplug, Volume2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ErrorKind } from '../../../src/protocol/frames.ts';
import type { MicrophoneState } from '../audio/create-microphone.ts';
import { MICROPHONE_ADVICE } from '../audio/microphone-advice.ts';
import type { SettingsReason } from '../settings/settings-sheet.tsx';
import type { Companion, CompanionState } from '../state/create-companion.ts';
import { Notice } from './notice.tsx';

const ERRORS: Record<ErrorKind, { title: string; remedy?: [label: string, reason: SettingsReason] }> = {
  auth: { title: 'The key was not accepted', remedy: ['Enter a key', 'key'] },
  quota: { title: 'A usage limit was reached', remedy: ['Change mind', 'settings'] },
  network: { title: 'The service could not be reached', remedy: ['Check settings', 'settings'] },
  generic: { title: 'That did not work' },
};

interface Props {
  companion: Companion;
  state: CompanionState;
  /** Absent while the settings are open. */
  onOpenSettings?(reason: SettingsReason): void;
}

/** Whatever stands between the owner and a conversation, each with its way out. */
export function Notices({ companion, state, onOpenSettings }: Props): ReactNode {
  const [dismissedFault, setDismissedFault] = useState<MicrophoneState>();
  const { link, status, microphone, conversation } = state;

  if (link === 'evicted') {
    return (
      <Notice
        icon={AppWindow}
        title="Beckon is open elsewhere"
        action={{ label: 'Use it here', run: companion.reconnect }}
      >
        It holds one conversation at a time.
      </Notice>
    );
  }
  if (link === 'lost') {
    return (
      <Notice
        icon={Unplug}
        tone="bad"
        title="Beckon is not answering"
        action={{ label: 'Try now', run: companion.reconnect }}
      >
        If it has stopped, start it again. This page reconnects by itself.
      </Notice>
    );
  }

  const toSettings = (label: string, reason: SettingsReason): { label: string; run(): void } | undefined =>
    onOpenSettings && { label, run: () => onOpenSettings(reason) };
  const { error } = conversation;
  const remedy = error && ERRORS[error.kind].remedy;
  const fault = microphone === dismissedFault ? undefined : MICROPHONE_ADVICE[microphone];
  const models = status?.models;
  const untouched = !conversation.heard && conversation.phrases.length === 0;

  return (
    <>
      {error && error.message !== models?.error && (
        <Notice
          icon={CircleAlert}
          tone="bad"
          title={ERRORS[error.kind].title}
          action={remedy && toSettings(...remedy)}
          onDismiss={companion.dismissError}
        >
          {error.message}
        </Notice>
      )}
      {fault && (
        <Notice
          icon={MicOff}
          tone="bad"
          title={fault[0]}
          action={microphone === 'insecure' ? undefined : { label: 'Try again', run: companion.retryMicrophone }}
          onDismiss={() => setDismissedFault(microphone)}
        >
          {fault[1]} You can still type.
        </Notice>
      )}
      {state.needsClick && (
        <Notice
          icon={Volume2}
          title="One click to begin"
          action={{ label: 'Turn on sound', run: companion.startSound }}
        >
          Your browser is holding sound back.
        </Notice>
      )}
      {status?.first_run && onOpenSettings && untouched && (
        <Notice icon={Sparkle} title="Using the built-in mind" action={toSettings('Choose', 'welcome')}>
          It needs no key. You can pick another.
        </Notice>
      )}
      {models?.error && (
        <Notice
          icon={CircleAlert}
          tone="bad"
          title="A model is not ready"
          action={{ label: 'Retry', run: companion.retryModels }}
        >
          {models.error}
        </Notice>
      )}
      {models && !models.ready && !models.error && (
        <label className="download hint">
          <span>{models.stage}</span>
          {!models.indeterminate && <span aria-hidden="true">{Math.floor(100 * models.progress)}%</span>}
          <progress value={models.indeterminate ? undefined : models.progress} />
        </label>
      )}
    </>
  );
}
