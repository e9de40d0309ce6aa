import type { ReactNode } from 'react';
import { SettingField } from '../../../orb/settings/setting-field.tsx';
import { inWords } from '../../../shared/in-words.ts';
import { Section } from '../../kit/section.tsx';
import { SettingsForm } from './settings-form.tsx';
import { SettingsPage } from './settings-page.tsx';

const EXPLAINED: Record<string, { label: string; hint: string; placeholder?: string }> = {
  TIME_ZONE: { label: 'Time zone', hint: 'Such as Europe/London. Schedules, reminders and daily budgets follow it.' },
  QUIET_HOURS: {
    label: 'Quiet hours',
    hint: 'Such as 22:00-07:00. Notifications are not said aloud until they end.',
    placeholder: 'None',
  },
  OWNER_EMAIL: { label: 'Your e-mail address', hint: 'Once sending mail is set up, notifications are mailed here.' },
  MCP_MEMORY: {
    label: 'Share memory with other agents',
    hint: 'Whether agents that connect to Beckon’s MCP endpoint may read your facts and search your chats.',
  },
  RUN_RETENTION_DAYS: { label: 'Days to keep runs', hint: 'Finished runs that are older are deleted.' },
  DELIVERY_RETENTION_DAYS: {
    label: 'Days to keep deliveries',
    hint: 'Delivered and failed events that are older are deleted.',
  },
  NOTIFICATION_RETENTION_DAYS: { label: 'Days to keep notifications', hint: 'Unread ones are never deleted.' },
  CONVERSATION_RETENTION_DAYS: {
    label: 'Days to keep visitors’ chats with a bot',
    hint: 'Counted from the last message. For chats that were never handed over.',
  },
  HANDOVER_RETENTION_DAYS: {
    label: 'Days to keep chats that a person handled',
    hint: 'Counted from the last message. One that is still open is never deleted.',
    placeholder: 'For ever',
  },
};

/** The keys that have a place on another page. Any that has none appears here, so that all can be set. */
const ELSEWHERE =
  /_(PROVIDER|MODEL|VOICE|BASE_URL)$|^(WHISPER_MODEL_SIZE|LANGUAGE|PERSONALITY|HITL_MODE|LISTEN_MODE|CONTEXT_TOKENS|SEARXNG_URL)$/;

export function GeneralPage(): ReactNode {
  return (
    <SettingsPage>
      {(view) => (
        <Section
          title="You and your day"
          lead={
            <>
              Mail, the calendar and web search are set up under <a href="#/apps">Apps and tools</a>.
            </>
          }
        >
          <SettingsForm view={view}>
            {(form) =>
              Object.keys({ ...EXPLAINED, ...view.preferences, ...view.text_settings })
                .filter((key) => !ELSEWHERE.test(key))
                .map((key) => (
                  <SettingField
                    key={key}
                    form={form}
                    setting={key}
                    nameChoice={inWords}
                    label={inWords(key.toLowerCase())}
                    {...EXPLAINED[key]}
                  />
                ))
            }
          </SettingsForm>
        </Section>
      )}
    </SettingsPage>
  );
}
