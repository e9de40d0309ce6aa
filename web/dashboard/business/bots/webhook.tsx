import { type ReactNode, useState } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import type { Delivery } from '../../../../src/protocol/deliveries.ts';
import { request } from '../../../shared/request.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { StatusBadge } from '../../kit/badge.tsx';
import { ConfirmButton } from '../../kit/confirm-button.tsx';
import { Field } from '../../kit/field.tsx';
import { Section } from '../../kit/section.tsx';
import { useLive } from '../../kit/use-live.ts';
import { HiddenSecret } from '../parts/hidden-secret.tsx';
import { LinkButton } from '../parts/link-button.tsx';
import { botApi } from '../parts/paths.ts';
import { BotForm } from './bot-form.tsx';

function TestEvent({ botId }: { botId: string }): ReactNode {
  const [id, setId] = useState<string>();
  const { data } = useLive<Delivery>(id && botApi(botId, 'deliveries', id), ['deliveries']);
  const send = async (): Promise<void> => setId((await request<Delivery>('POST', botApi(botId, 'webhook', 'test'))).id);
  return (
    <div className="row divided">
      <ActionButton label="Send a test event" onClick={send} />
      <span className="hint" role="status">
        {data && (
          <>
            <StatusBadge status={data.status} /> {data.attempt_log.at(-1)?.error}{' '}
            <a href={`#/deliveries/${botId}/${id}`}>See the delivery</a>
          </>
        )}
      </span>
    </div>
  );
}

export function Webhook({ bot }: { bot: Bot }): ReactNode {
  return (
    <>
      {!bot.companion && (
        <Section
          title="Operator webhook"
          lead="Tells your help desk or chat tool when a visitor is handed over, writes again or is resolved."
          actions={<LinkButton to={`/deliveries?bot=${bot.id}`}>See deliveries</LinkButton>}
        >
          <BotForm bot={bot}>
            <Field
              label="Webhook address"
              name="handoff_webhook_url"
              type="url"
              code
              placeholder="https://desk.example/beckon"
              defaultValue={bot.handoff_webhook_url ?? ''}
              hint="Leave it empty if you use only the inbox."
            />
          </BotForm>
          {bot.handoff_webhook_url && <TestEvent botId={bot.id} />}
        </Section>
      )}
      <Section
        title="Signing"
        lead="Every event that this bot sends is signed, its triggers’ results too."
        actions={
          <ConfirmButton
            label="Rotate the secret"
            question="Rotate the signing secret?"
            onConfirm={() => request('POST', botApi(bot.id, 'webhook', 'secret'))}
          >
            Events are signed with the new one at once, so your receiver will refuse them until it has it too.
          </ConfirmButton>
        }
      >
        <HiddenSecret label="Signing secret" secret={bot.handoff_webhook_secret} />
        <p className="hint">
          To check an event, join its <code>X-YouSelfBot-Timestamp</code>, a full stop and its raw body. Their
          HMAC-SHA256 under the whole secret, in hex after <code>sha256=</code>, must equal{' '}
          <code>X-YouSelfBot-Signature</code>.
        </p>
      </Section>
    </>
  );
}
