import type { ReactNode } from 'react';
import type { Service } from '../../../../src/protocol/apps.ts';
import type { SettingsView } from '../../../../src/protocol/settings.ts';
import { lockedHint } from '../../../orb/settings/setting-field.tsx';
import { saveSettings } from '../../../shared/save-settings.ts';
import { Badge } from '../../kit/badge.tsx';
import { DialogButton } from '../../kit/dialog.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Section } from '../../kit/section.tsx';
import { useLive } from '../../kit/use-live.ts';
import { RemoveSetting } from '../settings/remove-setting.tsx';
import { AppsPage } from './apps-page.tsx';
import { MailForm } from './mail-form.tsx';
import { TestButton } from './test-button.tsx';

const CONNECTIONS: [service: Service, setting: string, title: string, lead: string][] = [
  ['imap', 'IMAP_URL', 'Reading mail', '“Anything new from Sam?” Nothing is marked as read, moved or deleted.'],
  ['smtp', 'SMTP_URL', 'Sending mail', 'Beckon can write for you, and mail you its notifications.'],
  ['calendar', 'CALENDAR_URL', 'Calendar', '“What is on tomorrow?” Beckon only reads it.'],
  ['search', 'SEARXNG_URL', 'Web search', 'It needs no setting up, but can use a SearXNG server of your own.'],
];

interface FormProps {
  view: SettingsView;
  close(): void;
}

function CalendarForm({ view, close }: FormProps): ReactNode {
  async function save({ address = '', user = '', password = '' }: Record<string, string>): Promise<void> {
    const url = new URL(address);
    if (user) Object.assign(url, { username: encodeURIComponent(user), password: encodeURIComponent(password) });
    await saveSettings(view, { CALENDAR_URL: url.href });
    close();
  }
  return (
    <Form submit="Save" onCancel={close} onSubmit={save}>
      <Field
        label="Calendar address"
        name="address"
        type="url"
        required
        code
        hint="In Google Calendar’s settings it is the “secret address in iCal format”. In Outlook and iCloud, publish the calendar and copy its link."
      />
      <Field label="User name" name="user" hint="Only if the address asks for a login." />
      <Field label="Password" name="password" type="password" />
    </Form>
  );
}

function SearchForm({ view, close }: FormProps): ReactNode {
  return (
    <Form submit="Save" onCancel={close} onSubmit={(values) => saveSettings(view, values).then(close)}>
      <Field
        label="SearXNG address"
        name="SEARXNG_URL"
        type="url"
        code
        defaultValue={view.text_settings.SEARXNG_URL}
        hint="Its settings must allow the json format. Without one, Beckon asks DuckDuckGo, then Yahoo, then Wikipedia."
      />
    </Form>
  );
}

export function ConnectionsPage(): ReactNode {
  const settings = useLive<SettingsView>('/api/settings', ['settings']);
  return (
    <AppsPage>
      <Loaded of={settings}>
        {(view) => (
          <div className="connections">
            {CONNECTIONS.map(([service, setting, title, lead]) => {
              const usable = view.credentials[setting]?.set ?? true;
              return (
                <Section
                  key={service}
                  title={title}
                  actions={<Badge tone={usable ? 'good' : 'plain'}>{usable ? 'On' : 'Not set up'}</Badge>}
                >
                  <p className="hint">
                    {lead} {view.locked.includes(setting) && lockedHint(setting)}
                  </p>
                  <div className="row">
                    {!view.locked.includes(setting) && (
                      <DialogButton label={usable ? 'Change' : 'Set up'} about={title} title={title} primary={!usable}>
                        {(close) => {
                          if (service === 'calendar') return <CalendarForm view={view} close={close} />;
                          if (service === 'search') return <SearchForm view={view} close={close} />;
                          return <MailForm view={view} wanted={service} close={close} />;
                        }}
                      </DialogButton>
                    )}
                    <RemoveSetting view={view} setting={setting} name={title} />
                    {usable && <TestButton service={service} about={title} />}
                  </div>
                </Section>
              );
            })}
          </div>
        )}
      </Loaded>
    </AppsPage>
  );
}
