import type { ReactNode } from 'react';
import type { ModelCheck } from '../../../../src/protocol/settings.ts';
import { MindFields } from '../../../orb/settings/mind-fields.tsx';
import { SettingField } from '../../../orb/settings/setting-field.tsx';
import { inWords } from '../../../shared/in-words.ts';
import { request } from '../../../shared/request.ts';
import { Section } from '../../kit/section.tsx';
import { SettingsForm } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';

const ASKING: Record<string, string> = {
  external: 'Before using the web, mail or other apps',
  always: 'Before every tool',
  never: 'Only when it must',
};

async function testMind(): Promise<void> {
  const check = await request<ModelCheck>('POST', '/api/settings/test');
  if (!check.ok) throw new Error(`Saved, but the test failed. ${check.message}`);
}

export function MindPage(): ReactNode {
  return (
    <SettingsPage>
      {(view) => (
        <>
          <Section title="Language model" lead="One mind answers you, runs your triggers and talks to your visitors.">
            {/* Saving the provider, changed or not, is what ends the first run. */}
            <SettingsForm
              view={view}
              always="LLM_PROVIDER"
              submit="Save and test"
              done="Saved. The model answers."
              afterSave={testMind}
            >
              {(form) => (
                <>
                  <MindFields form={form} provider={form.value('LLM_PROVIDER')} focusKey={false} />
                  {form.value('LLM_PROVIDER') === 'Local' && (
                    <SettingField
                      form={form}
                      setting="LOCAL_MODEL"
                      label="Model"
                      hint="With “auto”, Beckon picks one. You can also give the path of a GGUF file."
                    />
                  )}
                  <SettingField
                    form={form}
                    setting="CONTEXT_TOKENS"
                    label="Context size, in tokens"
                    placeholder="Automatic"
                    hint="How much the model reads at once. Set it if your server allows more or less than usual."
                  />
                </>
              )}
            </SettingsForm>
          </Section>
          <Section title="Behaviour">
            <SettingsForm view={view}>
              {(form) => (
                <>
                  <SettingField
                    form={form}
                    setting="PERSONALITY"
                    label="Personality"
                    nameChoice={inWords}
                    hint="How Beckon talks to you. Bots have instructions of their own."
                  />
                  <SettingField
                    form={form}
                    setting="HITL_MODE"
                    label="Ask for my approval"
                    nameChoice={(mode) => ASKING[mode] ?? mode}
                    hint="Once it has read other people’s words, it always asks before changing its memory or your triggers."
                  />
                </>
              )}
            </SettingsForm>
          </Section>
        </>
      )}
    </SettingsPage>
  );
}
