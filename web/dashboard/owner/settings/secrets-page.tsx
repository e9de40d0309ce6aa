import type { ReactNode } from 'react';
import { lockedHint, SettingField } from '../../../orb/settings/setting-field.tsx';
import { Badge } from '../../kit/badge.tsx';
import { DialogButton } from '../../kit/dialog.tsx';
import { Section } from '../../kit/section.tsx';
import { Table } from '../../kit/table.tsx';
import { RemoveSetting } from './remove-setting.tsx';
import { SettingsForm } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';

const SECRETS: Record<string, [name: string, use: string]> = {
  OLLAMA_API_KEY: ['Ollama key', 'For the models in Ollama’s cloud.'],
  GROQ_API_KEY: ['Groq key', 'For its models and its speech recognition.'],
  OPENAI_API_KEY: ['OpenAI key', 'For GPT models.'],
  ANTHROPIC_API_KEY: ['Anthropic key', 'For Claude models.'],
  CUSTOM_API_KEY: ['Custom server key', 'It is dropped when that server’s host changes.'],
  COMPOSIO_API_KEY: ['Composio key', 'For connected apps.'],
  ELEVENLABS_API_KEY: ['ElevenLabs key', 'For its voices.'],
  ELEVENLABS_VOICE_ID: ['ElevenLabs voice ID', 'Which of its voices speaks.'],
  CAMB_API_KEY: ['CAMB.ai key', 'For its voices.'],
  CAMB_VOICE_ID: ['CAMB.ai voice ID', 'Which of its voices speaks.'],
  IMAP_URL: ['Incoming mail', 'An imaps:// address with your login.'],
  SMTP_URL: ['Outgoing mail', 'An smtps:// address with your login.'],
  CALENDAR_URL: ['Calendar', 'The secret address of an iCalendar file.'],
};

export function SecretsPage(): ReactNode {
  return (
    <SettingsPage>
      {(view) => {
        const rows = Object.entries(view.credentials)
          .map(([id, stored]) => {
            const [name = id, use] = SECRETS[id] ?? [];
            return { id, name, use, locked: view.locked.includes(id), ...stored };
          })
          .sort((a, b) => Number(b.set) - Number(a.set));
        return (
          <Section
            title="Keys for other services"
            lead="They are kept on this computer, in auth.json, and never shown again."
            bare
          >
            <Table
              label="Stored keys"
              rows={rows}
              columns={{
                name: ({ id, name, use, locked }) => (
                  <>
                    {name}
                    <p className="hint">{locked ? lockedHint(id) : use}</p>
                  </>
                ),
                state: ({ set, masked, locked }) => (
                  <Badge tone={set ? 'good' : 'plain'}>
                    {set ? `${locked ? 'Locked' : 'Stored'} ${masked}` : 'Not set'}
                  </Badge>
                ),
              }}
              actions={({ id, name, use, set, locked }) => (
                <>
                  <RemoveSetting view={view} setting={id} name={name} />
                  {!locked && (
                    <DialogButton label={set ? 'Replace' : 'Add'} about={name} title={name}>
                      {(close) => (
                        <SettingsForm view={view} afterSave={close}>
                          {(form) => <SettingField form={form} setting={id} label="New value" hint={use} required />}
                        </SettingsForm>
                      )}
                    </DialogButton>
                  )}
                </>
              )}
            />
          </Section>
        );
      }}
    </SettingsPage>
  );
}
