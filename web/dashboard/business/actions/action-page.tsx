import type { ReactNode } from 'react';
import type { Action } from '../../../../src/protocol/actions.ts';
import { Page } from '../../kit/page.tsx';
import { useLive } from '../../kit/use-live.ts';
import { DeleteButton } from '../parts/delete-button.tsx';
import { botApi } from '../parts/paths.ts';
import { Subject } from '../parts/subject.tsx';
import { ActionForm } from './action-form.tsx';

const backTo = (botId: string): [string, string] => [`/bots/${botId}/actions`, 'Actions'];

export function NewActionPage({ botId }: { botId: string }): ReactNode {
  return (
    <Page title="New action" back={backTo(botId)}>
      <ActionForm botId={botId} />
    </Page>
  );
}

export function ActionPage({ botId, id }: { botId: string; id: string }): ReactNode {
  const path = botApi(botId, 'actions', id);
  const back = backTo(botId);
  return (
    <Subject of={useLive<Action>(path, ['actions'])} back={back}>
      {(action) => (
        <Page
          title={action.name}
          back={back}
          actions={
            <DeleteButton name={action.name} path={path} leaveTo={back[0]}>
              Triggers and visitors can no longer use it, and its secret headers are erased.
            </DeleteButton>
          }
        >
          <ActionForm botId={botId} action={action} />
        </Page>
      )}
    </Subject>
  );
}
