import { type ComponentType, type ReactNode, useState } from 'react';
import type { RevealedSecret } from '../../../../src/protocol/frames.ts';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { Page } from '../../kit/page.tsx';
import { navigate, type PageRoute } from '../../kit/route.ts';
import { useLive } from '../../kit/use-live.ts';
import { DeleteButton } from '../parts/delete-button.tsx';
import { botApi } from '../parts/paths.ts';
import { Subject } from '../parts/subject.tsx';
import { Connect } from './connect.tsx';
import { NewSecret } from './new-secret.tsx';
import { OffNotice } from './off-notice.tsx';
import { Summary } from './summary.tsx';
import { TriggerBadge } from './trigger-badge.tsx';
import { TriggerForm } from './trigger-form.tsx';
import { TriggerSwitch } from './trigger-switch.tsx';

export interface TriggerPart {
  trigger: Trigger;
  /** The trigger in the API. */
  path: string;
  onSecret(shown: RevealedSecret): void;
}

const pageOf = ({ bot_id, id }: Trigger): string => `/triggers/${bot_id}/${id}`;

function Edit({ trigger, path }: TriggerPart): ReactNode {
  return (
    <TriggerForm
      botId={trigger.bot_id}
      trigger={trigger}
      onSave={(fields) => request('PATCH', path, fields).then(() => navigate(pageOf(trigger)))}
    />
  );
}

const TABS: [path: string, name: string, part: ComponentType<TriggerPart>][] = [
  ['', 'Overview', Summary],
  ['/connect', 'Connect', Connect],
  ['/edit', 'Edit', Edit],
];
const BACK: [string, string] = ['/triggers', 'Triggers'];

function Shown({
  trigger,
  path,
  Part,
}: Omit<TriggerPart, 'onSecret'> & { Part: ComponentType<TriggerPart> }): ReactNode {
  const [secret, setSecret] = useState<RevealedSecret>();
  return (
    <Page
      title={trigger.name}
      back={BACK}
      lead={<TriggerBadge trigger={trigger} />}
      tabs={Object.fromEntries(TABS.map(([tab, name]) => [pageOf(trigger) + tab, name]))}
      actions={
        <>
          {trigger.enabled && <TriggerSwitch trigger={trigger} />}
          <DeleteButton name={trigger.name} path={path} leaveTo="/triggers">
            Its address stops working and its unfinished runs are cancelled. Past runs stay in the log.
          </DeleteButton>
        </>
      }
    >
      <OffNotice trigger={trigger} />
      {trigger.secret_unseen && (
        <div className="callout calm section-head">
          <p>You have not seen this trigger’s secret yet. It can be shown once.</p>
          <ActionButton
            label="Reveal the secret"
            primary
            onClick={async () => setSecret(await request('POST', `${path}/secret/reveal`))}
          />
        </div>
      )}
      {secret && <NewSecret key={secret.secret} shown={secret} onDone={() => setSecret(undefined)} />}
      <Part trigger={trigger} path={path} onSecret={setSecret} />
    </Page>
  );
}

export const triggerPages: PageRoute[] = TABS.map(([tab, , Part]) => ({
  path: `/triggers/:botId/:id${tab}`,
  page: function TriggerPage({ botId, id }: { botId: string; id: string }): ReactNode {
    const path = botApi(botId, 'triggers', id);
    return (
      <Subject of={useLive<Trigger>(path, ['triggers', 'runs'])} back={BACK}>
        {(trigger) => <Shown trigger={trigger} path={path} Part={Part} />}
      </Subject>
    );
  },
}));
