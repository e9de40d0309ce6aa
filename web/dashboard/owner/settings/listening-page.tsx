import type { ReactNode } from 'react';
import { SettingField } from '../../../orb/settings/setting-field.tsx';
import { Section } from '../../kit/section.tsx';
import { MicrophoneTest } from './microphone-test.tsx';
import { type Draft, SettingsForm } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';

const NAMES: Record<string, string> = {
  open: 'Always',
  wake: 'After I say “Beckon”',
  push: 'While I hold the button',
  local: 'Whisper, on this computer',
  groq: 'Whisper, in Groq’s cloud',
  vosk: 'Vosk, on this computer',
  tiny: 'Tiny: the quickest',
  base: 'Base: balanced',
  small: 'Small: the most accurate',
};
const languages = new Intl.DisplayNames('en', { type: 'language' });
const nameChoice = (choice: string): string => NAMES[choice] ?? choice;
const nameLanguage = (code: string): string => (code === 'auto' ? 'Detect it each time' : (languages.of(code) ?? code));

function ListeningFields({ form }: { form: Draft }): ReactNode {
  const engine = form.value('STT_PROVIDER');
  const named = { form, nameChoice };
  return (
    <>
      <div className="columns">
        <SettingField {...named} setting="LISTEN_MODE" label="Listen" hint="While the orb is open and not muted." />
        <SettingField
          form={form}
          setting="LANGUAGE"
          label="Language"
          nameChoice={nameLanguage}
          hint="The one that you speak."
        />
      </div>
      <div className="columns">
        <SettingField
          {...named}
          setting="STT_PROVIDER"
          label="Speech recognition"
          hint="Groq is never used while Beckon waits for its name."
        />
        {engine === 'local' && (
          <SettingField
            {...named}
            setting="WHISPER_MODEL_SIZE"
            label="Whisper’s size"
            hint="Each is downloaded once."
          />
        )}
        {engine === 'groq' && (
          <SettingField
            form={form}
            setting="GROQ_API_KEY"
            label="Groq key"
            hint="What you say is sent to Groq."
            required
          />
        )}
        {engine === 'vosk' && (
          <SettingField
            form={form}
            setting="VOSK_MODEL"
            label="Vosk model"
            hint="The folder that you unpacked a model into."
          />
        )}
      </div>
    </>
  );
}

export function ListeningPage(): ReactNode {
  return (
    <SettingsPage>
      {(view, hasVoice) => (
        <>
          <Section title="How Beckon hears">
            <SettingsForm view={view}>{(form) => <ListeningFields form={form} />}</SettingsForm>
          </Section>
          <Section
            title="Microphone test"
            lead="See what Beckon makes of your voice. The recording is not kept, and gets no answer."
          >
            {hasVoice ? (
              <MicrophoneTest />
            ) : (
              <p className="callout">Beckon was started with --no-voice, so it cannot listen.</p>
            )}
          </Section>
        </>
      )}
    </SettingsPage>
  );
}
