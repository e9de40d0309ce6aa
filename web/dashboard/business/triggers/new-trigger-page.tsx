import { type ReactNode, useState } from 'react';
import type { RevealedSecret } from '../../../../src/protocol/frames.ts';
import type { Trigger } from '../../../../src/protocol/triggers.ts';
import { request } from '../../../shared/request.ts';
import { Page } from '../../kit/page.tsx';
import { navigate } from '../../kit/route.ts';
import { BotChoice } from '../bots/bot-choice.tsx';
import { botApi } from '../parts/paths.ts';
import { NewSecret } from './new-secret.tsx';
import { TriggerForm } from './trigger-form.tsx';

export function NewTriggerPage(): ReactNode {
  const [made, setMade] = useState<Trigger & RevealedSecret>();
  const lead = (
    <>
      Fill this in, or <a href="#/triggers/builder">describe it to the builder</a>.
    </>
  );
  return (
    <Page title={made ? 'Trigger created' : 'New trigger'} back={['/triggers', 'Triggers']} lead={!made && lead}>
      {made ? (
        <NewSecret shown={made} onDone={() => navigate(`/triggers/${made.bot_id}/${made.id}`, { replace: true })} />
      ) : (
        <BotChoice usual={(bots) => bots[0]}>
          {({ id }, field) => (
            <TriggerForm
              botId={id}
              botField={field}
              onSave={async (fields) => setMade(await request('POST', botApi(id, 'triggers'), fields))}
            />
          )}
        </BotChoice>
      )}
    </Page>
  );
}
