import { type ReactNode, useState } from 'react';
import { SIGNING } from '../../../../src/protocol/signing.ts';
import type { Trigger, TriggerChange } from '../../../../src/protocol/triggers.ts';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { Section } from '../../kit/section.tsx';
import { ToolChoices } from '../parts/tool-choices.tsx';
import { ScheduleFields } from './schedule-fields.tsx';

interface Props {
  botId: string;
  /** Missing for a new one. */
  trigger?: Trigger;
  /** Shown beside the name. */
  botField?: ReactNode;
  onSave(fields: TriggerChange): Promise<void>;
}

const MODES = {
  acknowledge: {
    hint: 'The run happens in the background, and can draw on your memory, mail and calendar.',
    tools: 'It uses what you tick without asking. For the others, the run waits for your approval.',
  },
  wait: {
    hint: 'The sender gets the run’s answer, so the run sees nothing private.',
    tools: 'It uses what you tick without asking, and cannot use the others.',
  },
};
const SCHEME_NAMES = Object.fromEntries(Object.entries(SIGNING).map(([scheme, { name }]) => [scheme, name]));

export function TriggerForm({ botId, trigger, botField, onSave }: Props): ReactNode {
  const [mode, setMode] = useState(trigger?.response_mode ?? 'acknowledge');
  const [tools, setTools] = useState(trigger?.tools ?? []);
  const [schedule, setSchedule] = useState(trigger?.schedule ?? null);

  function save({ name, secret, parallel, enabled, ...rest }: Record<string, string>): Promise<void> {
    return onSave({
      ...rest,
      name: name?.trim() || undefined,
      secret: secret || undefined,
      parallel: !!parallel,
      enabled: trigger ? undefined : !!enabled,
      response_mode: mode,
      tools,
      schedule,
    });
  }

  return (
    <Form submit={trigger ? 'Save' : 'Create trigger'} done="Saved" onSubmit={save}>
      <Section title="What it does">
        <div className="columns">
          <Field
            label="Name"
            name="name"
            required={!!trigger}
            placeholder="Delayed orders"
            defaultValue={trigger?.name}
          />
          {botField}
        </div>
        <Field
          label="Task"
          name="task"
          rows={4}
          required
          placeholder="If the order in this event is delayed, notify me with its number and the reason."
          defaultValue={trigger?.task}
          hint="The bot gets these words, and then the body of the signal."
        />
        <Field
          label="The sender gets"
          options={{ acknowledge: 'A receipt, at once', wait: 'The answer, when it is ready' }}
          value={mode}
          onChange={({ target }) => setMode(target.value as typeof mode)}
          hint={MODES[mode].hint}
        />
      </Section>
      <Section title="When" lead="It runs on every signal, and on a schedule too if you set one.">
        <ScheduleFields initial={schedule} none="Only on a signal" onChange={setSchedule} />
        {!trigger && <Field type="checkbox" label="Turn it on now" name="enabled" defaultChecked />}
      </Section>
      <Section title="Tools" lead={MODES[mode].tools}>
        <ToolChoices botId={botId} audience={mode === 'wait' ? 'caller' : 'task'} granted={tools} onChange={setTools} />
      </Section>
      <Section title="Signals and results" lead="The defaults suit most senders.">
        <div className="columns pairs">
          <Field
            label="Signature"
            name="signature_scheme"
            options={SCHEME_NAMES}
            defaultValue={trigger?.signature_scheme}
            hint="How the sender signs."
          />
          <Field
            label="The sender’s own secret"
            name="secret"
            type="password"
            autoComplete="new-password"
            hint={`For a sender that makes its own, as Stripe does. Leave it empty to ${trigger ? 'keep the present one' : 'get a new one'}.`}
          />
          <Field
            label="Event id header"
            name="dedupe_header"
            code
            placeholder="X-Event-Id"
            defaultValue={trigger?.dedupe_header ?? ''}
            hint="A signal that repeats this header’s value starts no second run."
          />
          <Field
            label="Result address"
            name="result_url"
            type="url"
            code
            placeholder="https://shop.example/results"
            defaultValue={trigger?.result_url ?? ''}
            hint="Gets a signed event when a run is done or fails."
          />
        </div>
        <Field
          type="checkbox"
          label="Run signals side by side"
          name="parallel"
          defaultChecked={trigger?.parallel}
          hint="Quicker under load, but runs no longer keep the order of arrival."
        />
      </Section>
    </Form>
  );
}
