import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ApiKey } from '../../../src/protocol/keys.ts';
import { inWords } from '../../shared/in-words.ts';
import { request } from '../../shared/request.ts';
import { Badge } from '../kit/badge.tsx';
import { ConfirmButton } from '../kit/confirm-button.tsx';
import { DialogButton } from '../kit/dialog.tsx';
import { Empty } from '../kit/empty.tsx';
import { Field } from '../kit/field.tsx';
import { Form } from '../kit/form.tsx';
import { Page } from '../kit/page.tsx';
import { Paged } from '../kit/paged.tsx';
import { ShownOnce } from '../kit/shown-once.tsx';
import { Table } from '../kit/table.tsx';
import { Time } from '../kit/time.tsx';

const KEYS = '/v1/dashboard/keys';

function NewKey({ close }: { close(): void }): ReactNode {
  const [key, setKey] = useState<string>();
  if (key) return <ShownOnce label="Key" secret={key} onDone={close} />;
  return (
    <Form
      submit="Create key"
      onCancel={close}
      onSubmit={async (values) => setKey((await request<{ key: string }>('POST', KEYS, values)).key)}
    >
      <Field label="Name" name="name" required hint="Who or what will use it. Visitors may see an operator’s name." />
      <Field
        label="Role"
        name="role"
        options={{
          operator: 'Operator: answers visitors in the inbox',
          admin: 'Admin: manages bots, triggers and keys',
          metrics: 'Metrics: lets Prometheus read /metrics',
        }}
      />
    </Form>
  );
}

const revoke = ({ id, name }: ApiKey): ReactNode => (
  <ConfirmButton
    label="Revoke"
    about={name}
    question={`Revoke “${name}”?`}
    onConfirm={() => request('DELETE', `${KEYS}/${id}`)}
  >
    Whatever uses this key is locked out at once. This cannot be undone.
  </ConfirmButton>
);

export function KeysPage(): ReactNode {
  return (
    <Page
      title="Keys"
      lead="For operators and programs that reach Beckon from elsewhere. This computer needs none."
      actions={
        <DialogButton label="New key" primary>
          {(close) => <NewKey close={close} />}
        </DialogButton>
      }
    >
      <Paged<ApiKey>
        path={KEYS}
        topics={['keys']}
        empty={
          <Empty icon={KeyRound} title="No keys yet">
            Create one to let a colleague answer visitors, or a program manage Beckon from another machine.
          </Empty>
        }
      >
        {(keys) => (
          <Table
            label="Keys"
            rows={keys}
            columns={{
              name: ({ name }) => name,
              role: ({ role }) => <Badge tone={role === 'admin' ? 'accent' : 'plain'}>{inWords(role)}</Badge>,
              created: ({ created_at }) => <Time at={created_at} />,
            }}
            actions={revoke}
          />
        )}
      </Paged>
    </Page>
  );
}
