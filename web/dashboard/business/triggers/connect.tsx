import type { ReactNode } from 'react';
import { senderPrograms } from '../../../../src/protocol/sender-programs.ts';
import { SIGNING } from '../../../../src/protocol/signing.ts';
import { request } from '../../../shared/request.ts';
import { Copyable } from '../../kit/copyable.tsx';
import { DialogButton } from '../../kit/dialog.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { Section } from '../../kit/section.tsx';
import { CodeTabs } from '../parts/code-tabs.tsx';
import { LocalNotice } from '../parts/local-notice.tsx';
import type { TriggerPart } from './trigger-page.tsx';
import { useSample } from './use-sample.ts';

export function Connect({ trigger, path, onSecret }: TriggerPart): ReactNode {
  const [body, setBody] = useSample(trigger.id);
  const rotation = (close: () => void): ReactNode => (
    <Form
      submit="Rotate"
      onCancel={close}
      onSubmit={async ({ revoke }) => {
        onSecret(await request('POST', `${path}/secret`, { revoke_old: !!revoke }));
        close();
      }}
    >
      <p>You get a new secret. The old one works for 24 more hours, so that no signal is lost while you switch.</p>
      <Field type="checkbox" name="revoke" label="Stop the old one now" hint="Do this if it may have leaked." />
    </Form>
  );
  return (
    <>
      <Section
        title="Where signals go"
        lead={`Send a POST with any body, signed the ${SIGNING[trigger.signature_scheme].name} way. If the secret is lost, rotate it.`}
        actions={<DialogButton label="Rotate the secret">{rotation}</DialogButton>}
      >
        <Copyable label="Signal address" text={trigger.url} />
        <LocalNotice url={trigger.url} />
      </Section>
      <Section
        title="Send one from your code"
        lead={
          <>
            First put the secret in the environment variable <code>TRIGGER_SECRET</code>. Nothing needs installing.
          </>
        }
      >
        <Field label="Body" rows={2} code value={body} onChange={({ target }) => setBody(target.value)} />
        <CodeTabs of={senderPrograms(trigger, body)} />
      </Section>
    </>
  );
}
