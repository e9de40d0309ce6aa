import { LoaderCircle, Play, Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { lockedHint, SettingField } from '../../../orb/settings/setting-field.tsx';
import { IconButton } from '../../../shared/icon-button.tsx';
import { inWords } from '../../../shared/in-words.ts';
import { Problem } from '../../../shared/problem.tsx';
import { Field } from '../../kit/field.tsx';
import { Section } from '../../kit/section.tsx';
import { type Draft, SettingsForm } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';
import { usePreview } from './use-preview.ts';

const ENGINES: Record<string, [prefix: string, summary: string]> = {
  Piper: ['PIPER', 'The quickest to answer. It runs on this computer.'],
  Kokoro: ['KOKORO', 'More natural, and slower to begin. It runs on this computer.'],
  ElevenLabs: ['ELEVENLABS', 'In the cloud, so Beckon’s replies are sent there. Save the key before you listen.'],
  'CAMB.ai': ['CAMB', 'In the cloud, so Beckon’s replies are sent there. Save the key before you listen.'],
};

/** From Piper's `en_GB-cori-high`, or Kokoro's `bf_emma`. */
function describe(voice: string): [name: string, traits: string] {
  const [region, name, quality] = voice.split(/[_-]/).slice(-3);
  if (!name) return [voice, ''];
  const accent = region === 'GB' || region?.startsWith('b') ? 'British' : 'American';
  const trait = quality ? (quality === 'high' ? 'finer, slower' : 'quick') : region?.endsWith('f') ? 'female' : 'male';
  return [name === 'ljspeech' ? 'LJ Speech' : inWords(name), `${accent}, ${trait}`];
}

function VoiceFields({ form, hasVoice }: { form: Draft; hasVoice: boolean }): ReactNode {
  const preview = usePreview();
  const [text, setText] = useState('Hello. You have a clear hour before dinner. Shall we plan tomorrow?');
  const provider = form.value('TTS_PROVIDER');
  const [prefix, summary] = ENGINES[provider] ?? [];
  const key = `${prefix}_VOICE`;
  const voices = form.view.choices[key];
  const locked = form.view.locked.includes(key);

  function listenButton(voice: string, name: string): ReactNode {
    const active = preview.current?.voice === voice;
    return (
      <IconButton
        icon={active ? (preview.playing ? Square : LoaderCircle) : Play}
        label={active ? `Stop ${name}` : `Listen to ${name}`}
        disabled={!hasVoice}
        onClick={() => preview.play(active ? undefined : { text, provider, voice })}
      />
    );
  }

  return (
    <>
      <SettingField form={form} setting="TTS_PROVIDER" label="Speech engine" hint={summary} />
      <SettingField form={form} setting={`${prefix}_API_KEY`} label={`${provider} key`} required />
      <SettingField
        form={form}
        setting={`${prefix}_VOICE_ID`}
        label="Voice ID"
        hint="Leave it empty for the service’s first voice."
      />
      <fieldset className="voices">
        <legend className="unseen">Voice</legend>
        {voices?.map((voice) => {
          const [name, traits] = describe(voice);
          return (
            <div key={voice}>
              <label>
                <input
                  type="radio"
                  name="voice"
                  value={voice}
                  disabled={locked}
                  checked={voice === form.value(key)}
                  onChange={() => form.edit(key, voice)}
                />
                <strong>{name}</strong>
                <span className="hint">{traits}</span>
              </label>
              {listenButton(voice, `${name} (${traits})`)}
            </div>
          );
        }) ?? (
          <div>
            <p>Hear this voice</p>
            {listenButton(form.value(`${prefix}_VOICE_ID`), provider)}
          </div>
        )}
      </fieldset>
      {locked && <p className="hint">{lockedHint(key)}</p>}
      <Field
        label="Words for the preview"
        value={text}
        maxLength={300}
        onChange={({ target }) => setText(target.value)}
        hint={
          hasVoice
            ? 'A preview changes no setting. A voice is downloaded the first time, which can take a minute.'
            : 'Beckon was started with --no-voice, so there are no previews.'
        }
      />
      <Problem>{preview.problem}</Problem>
    </>
  );
}

export function VoicePage(): ReactNode {
  return (
    <SettingsPage>
      {(view, hasVoice) => (
        <Section title="How Beckon sounds">
          <SettingsForm view={view}>{(form) => <VoiceFields form={form} hasVoice={hasVoice} />}</SettingsForm>
        </Section>
      )}
    </SettingsPage>
  );
}
