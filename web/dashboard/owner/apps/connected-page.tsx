import { Blocks, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ConnectedApp as App } from '../../../../src/protocol/connected.ts';
import type { Page } from '../../../../src/protocol/page.ts';
import { request } from '../../../shared/request.ts';
import { DialogButton } from '../../kit/dialog.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Section } from '../../kit/section.tsx';
import { useLive } from '../../kit/use-live.ts';
import { AppsPage } from './apps-page.tsx';
import { ConnectedApp } from './connected-app.tsx';

const TOOLKITS = ['GMAIL', 'GOOGLECALENDAR', 'GOOGLEDRIVE', 'GITHUB', 'NOTION', 'SLACK', 'LINEAR'];

function ToolkitForm({ hasKey, close }: { hasKey: boolean; close(): void }): ReactNode {
  const [signIn, setSignIn] = useState<string>();

  async function connect({ key, toolkit }: Record<string, string>): Promise<void> {
    if (key) await request('PUT', '/api/settings', { credentials: { COMPOSIO_API_KEY: key } });
    const { redirect_url } = await request<{ redirect_url: string | null }>('POST', '/api/composio/connect', {
      toolkit,
    });
    if (redirect_url) setSignIn(redirect_url);
    else close();
  }

  return signIn ? (
    <Form submit="Done" onSubmit={close}>
      <p role="status">
        Finish in the tab that has opened. If none did,{' '}
        <a href={signIn} target="_blank" rel="noreferrer">
          sign in here
        </a>
        .
      </p>
    </Form>
  ) : (
    <Form submit="Connect" onCancel={close} onSubmit={connect}>
      <Field
        label="App"
        name="toolkit"
        required
        code
        list="toolkits"
        hint="Its name in Composio’s catalogue, such as NOTION."
      />
      <datalist id="toolkits">
        {TOOLKITS.map((slug) => (
          <option key={slug} value={slug} />
        ))}
      </datalist>
      <Field
        label="Composio key"
        name="key"
        type="password"
        required={!hasKey}
        hint={hasKey ? 'Saved. Enter another to replace it.' : 'From your project’s settings at composio.dev.'}
      />
    </Form>
  );
}

function ServerForm({ close }: { close(): void }): ReactNode {
  const add = ({ name, url, header, value }: Record<string, string>): Promise<unknown> =>
    request('POST', '/v1/dashboard/mcp-servers', { name, url, headers: header && value ? { [header]: value } : {} });
  return (
    <Form submit="Add" onCancel={close} onSubmit={(values) => add(values).then(close)}>
      <Field label="Name" name="name" required hint="A short word. The names of its tools begin with it." />
      <Field label="Address" name="url" type="url" required code placeholder="https://example.com/mcp" />
      <div className="columns">
        <Field label="Header" name="header" code defaultValue="Authorization" />
        <Field
          label="Header’s value"
          name="value"
          type="password"
          hint="Such as “Bearer” and a token, if it needs one."
        />
      </div>
    </Form>
  );
}

function AppList({ apps, children }: { apps: App[]; children: ReactNode }): ReactNode {
  if (apps.length === 0) return children;
  return (
    <ul className="entries sheet">
      {apps.map((app) => (
        <ConnectedApp key={app.name} app={app} />
      ))}
    </ul>
  );
}

export function ConnectedPage(): ReactNode {
  const apps = useLive<Page<App>>('/v1/dashboard/connected-apps', ['connected_apps', 'settings']);
  const hasKey = useLive<{ key_set: boolean }>('/api/composio/status', ['settings']).data?.key_set ?? false;
  return (
    <AppsPage>
      <Loaded of={apps}>
        {({ items }) => (
          <>
            <Section
              title="Composio"
              bare
              actions={
                <DialogButton label="Connect an app">
                  {(close) => <ToolkitForm hasKey={hasKey} close={close} />}
                </DialogButton>
              }
            >
              <AppList apps={items.filter(({ kind }) => kind === 'composio')}>
                <Empty icon={Blocks} title="No apps connected">
                  With a Composio account, Beckon can work in Gmail, Notion, GitHub and many more.
                </Empty>
              </AppList>
            </Section>
            <Section
              title="MCP servers"
              bare
              actions={<DialogButton label="Add a server">{(close) => <ServerForm close={close} />}</DialogButton>}
            >
              <AppList apps={items.filter(({ kind }) => kind !== 'composio')}>
                <Empty icon={Plug} title="No servers added">
                  Add one by its address. One that starts a program is added in a terminal, with{' '}
                  <code>beckon mcp add</code>.
                </Empty>
              </AppList>
            </Section>
          </>
        )}
      </Loaded>
    </AppsPage>
  );
}
