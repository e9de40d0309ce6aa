import type { ReactNode } from 'react';
import { inWords } from '../../shared/in-words.ts';
import { type Form, SettingField } from './setting-field.tsx';

export function CharacterFields({ form }: { form: Form }): ReactNode {
  const engine = form.edits.TTS_PROVIDER ?? form.view.preferences.TTS_PROVIDER ?? '';
  // The settings of "CAMB.ai" begin with CAMB.
  const prefix = engine.replace(/\..*/, '').toUpperCase();
  return (
    <fieldset className="character">
      <legend>Character</legend>
      <SettingField form={form} setting="PERSONALITY" label="Personality" nameChoice={inWords} />
      <SettingField form={form} setting="TTS_PROVIDER" label="Speech engine" />
      <SettingField form={form} setting={`${prefix}_VOICE`} label="Voice" />
      <SettingField form={form} setting={`${prefix}_API_KEY`} label={`${engine} key`} required />
      <SettingField form={form} setting={`${prefix}_VOICE_ID`} label="Voice ID" />
    </fieldset>
  );
}
