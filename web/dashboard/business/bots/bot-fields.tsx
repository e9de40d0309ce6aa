import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { Field } from '../../kit/field.tsx';

export function BotFields({ bot }: { bot?: Bot }): ReactNode {
  return (
    <>
      <Field label="Name" name="name" required defaultValue={bot?.name} />
      <Field
        label="Instructions"
        name="instructions"
        rows={bot ? 8 : 4}
        defaultValue={bot?.instructions}
        placeholder={bot?.companion ? undefined : 'You answer for a bicycle shop. Be brief. Never promise a refund.'}
        hint={
          bot?.companion
            ? 'What it should always keep in mind. Callers of its triggers never see this.'
            : 'Its job, tone and rules. Visitors may get it to repeat them, so leave secrets out.'
        }
      />
    </>
  );
}
