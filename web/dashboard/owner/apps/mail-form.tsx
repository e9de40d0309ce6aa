import { type ReactNode, useState } from 'react';
import type { SettingsView } from '../../../../src/protocol/settings.ts';
import { saveSettings } from '../../../shared/save-settings.ts';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { mailUrl } from './mail-url.ts';

type Protocol = 'imap' | 'smtp';

const KNOWN_SERVERS: [domains: RegExp, servers: Record<Protocol, string>][] = [
  [/@(gmail|googlemail)\.com$/i, { imap: 'imap.gmail.com', smtp: 'smtp.gmail.com' }],
  [/@(icloud|me|mac)\.com$/i, { imap: 'imap.mail.me.com', smtp: 'smtp.mail.me.com:587' }],
  [/@fastmail\.(com|fm)$/i, { imap: 'imap.fastmail.com', smtp: 'smtp.fastmail.com' }],
  [/@yahoo\.com$/i, { imap: 'imap.mail.yahoo.com', smtp: 'smtp.mail.yahoo.com' }],
];
const LABELS = { imap: 'Incoming server (IMAP)', smtp: 'Outgoing server (SMTP)' };

const keyOf = (protocol: Protocol): string => `${protocol.toUpperCase()}_URL`;

/** Sets up `wanted`, and with the same login the other direction too, if that has none yet and the owner agrees. */
export function MailForm({ view, wanted, close }: { view: SettingsView; wanted: Protocol; close(): void }): ReactNode {
  const [address, setAddress] = useState(view.text_settings.OWNER_EMAIL ?? '');
  const [typed, setTyped] = useState<Partial<Record<Protocol, string>>>({});
  const [both, setBoth] = useState(false);
  const other = wanted === 'imap' ? 'smtp' : 'imap';
  const protocols: Protocol[] = both ? [wanted, other] : [wanted];
  const known = KNOWN_SERVERS.find(([domains]) => domains.test(address))?.[1];
  const serverOf = (protocol: Protocol): string => typed[protocol] ?? known?.[protocol] ?? '';

  async function save({ user = '', password = '' }: Record<string, string>): Promise<void> {
    const urls = protocols.map((protocol) => [
      keyOf(protocol),
      mailUrl(protocol, { address, user, password, server: serverOf(protocol) }),
    ]);
    await saveSettings(view, Object.fromEntries(urls));
    close();
  }

  return (
    <Form submit="Save" onCancel={close} onSubmit={save}>
      <Field
        label="E-mail address"
        type="email"
        required
        value={address}
        onChange={({ target }) => setAddress(target.value)}
      />
      <Field
        label="Password"
        name="password"
        type="password"
        required={protocols.includes('imap') || !!known}
        hint="Gmail, iCloud, Fastmail and Yahoo need an app password, made in your account’s security settings."
      />
      {!view.credentials[keyOf(other)]?.set && (
        <Field
          label={`Use this account to ${other === 'imap' ? 'read' : 'send'} mail too`}
          type="checkbox"
          checked={both}
          onChange={({ target }) => setBoth(target.checked)}
        />
      )}
      {protocols.map((protocol) => (
        <Field
          key={protocol}
          label={LABELS[protocol]}
          required
          code
          placeholder={`${protocol}.example.com`}
          hint={`Add the port, as in ${protocol}.example.com:${protocol === 'imap' ? 143 : 587}, if it is not the usual TLS one.`}
          value={serverOf(protocol)}
          onChange={({ target }) => setTyped({ ...typed, [protocol]: target.value })}
        />
      ))}
      <Field label="User name" name="user" hint="Only if it is not the e-mail address." />
    </Form>
  );
}
