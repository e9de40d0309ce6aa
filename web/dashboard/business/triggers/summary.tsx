import type { ReactNode } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { request } from '../../../shared/request.ts';
import { Details } from '../../kit/details.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { navigate } from '../../kit/route.ts';
import { Section } from '../../kit/section.tsx';
import { Time } from '../../kit/time.tsx';
import { useLive } from '../../kit/use-live.ts';
import { amount } from '../parts/amounts.ts';
import { LinkButton } from '../parts/link-button.tsx';
import { botApi } from '../parts/paths.ts';
import { RunList } from '../runs/run-list.tsx';
import { splitInput } from '../runs/split-input.ts';
import { describeSchedule, moment } from './describe-schedule.ts';
import type { TriggerPart } from './trigger-page.tsx';
import { useSample } from './use-sample.ts';

export function Summary({ trigger, path }: TriggerPart): ReactNode {
  const { id, bot_id, schedule, next_run_at, queued_runs } = trigger;
  const bot = useLive<Bot>(botApi(bot_id), ['bots']).data;
  const [body, setBody] = useSample(id);
  async function test(): Promise<void> {
    const { run_id } = await request<{ run_id: string }>('POST', `${path}/test`, { body });
    navigate(`/runs/${bot_id}/${run_id}`);
  }
  return (
    <>
      <Section title="Task">
        <p className="prose">{trigger.task}</p>
        <div className="divided">
          <Details
            of={{
              Bot: <a href={`#/bots/${bot_id}`}>{bot?.name ?? '…'}</a>,
              Runs: schedule ? describeSchedule(schedule) : 'On a signal',
              Next: next_run_at && (
                <>
                  <Time at={next_run_at} />
                  <p className="hint">{moment.format(new Date(next_run_at))}, your time</p>
                </>
              ),
              'The sender gets': trigger.response_mode === 'wait' ? 'The answer' : 'A receipt',
              'Granted tools': trigger.tools.join(', ') || 'None',
              Queued: queued_runs > 0 && amount(queued_runs),
            }}
          />
        </div>
      </Section>
      {trigger.enabled && (
        <Section title="Test it" lead="This starts a real run, so granted tools do act.">
          <Form submit="Send a test signal" onSubmit={test}>
            <Field label="Body" rows={2} code value={body} onChange={({ target }) => setBody(target.value)} />
          </Form>
        </Section>
      )}
      <Section
        bare
        title="Latest runs"
        actions={<LinkButton to={`/runs?bot=${bot_id}&trigger=${id}`}>All its runs</LinkButton>}
      >
        <RunList
          botId={bot_id}
          filter={{ trigger_id: id }}
          limit={10}
          nameOf={(run) => splitInput(run).body?.trim() || 'No body'}
          empty={<p className="hint">None yet. Send a test signal, or connect your system.</p>}
        />
      </Section>
    </>
  );
}
