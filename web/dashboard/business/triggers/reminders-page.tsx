import { AlarmClock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Reminder, Schedule } from '../../../../src/protocol/triggers.ts';
import { request } from '../../../shared/request.ts';
import { DialogButton } from '../../kit/dialog.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { Paged } from '../../kit/paged.tsx';
import { Section } from '../../kit/section.tsx';
import { Table } from '../../kit/table.tsx';
import { Time } from '../../kit/time.tsx';
import { DeleteButton } from '../parts/delete-button.tsx';
import { API } from '../parts/paths.ts';
import { describeSchedule } from './describe-schedule.ts';
import { ScheduleFields } from './schedule-fields.tsx';
import { TriggersFrame } from './triggers-frame.tsx';

const REMINDERS = `${API}/reminders`;

function NewReminder({ close }: { close(): void }): ReactNode {
  const [schedule, setSchedule] = useState<Schedule | null>(null);
  return (
    <Form
      submit="Set reminder"
      onCancel={close}
      onSubmit={({ text }) => request('POST', REMINDERS, { text, schedule }).then(close)}
    >
      <Field label="Remind me to" name="text" required placeholder="Call the supplier" />
      <ScheduleFields initial={null} onChange={setSchedule} />
    </Form>
  );
}

const named = ({ text, schedule }: Reminder): ReactNode => (
  <>
    <strong>{text}</strong>
    <p className="hint">{describeSchedule(schedule)}</p>
  </>
);

export function RemindersPage(): ReactNode {
  return (
    <TriggersFrame>
      <Section
        bare
        title="Reminders"
        lead="Your own words, back at the right time. They need no model and no budget."
        actions={<DialogButton label="New reminder">{(close) => <NewReminder close={close} />}</DialogButton>}
      >
        <Paged<Reminder>
          path={REMINDERS}
          topics={['reminders']}
          empty={
            <Empty icon={AlarmClock} title="No reminders">
              Set one here, or say “remind me to call the supplier tomorrow at nine”.
            </Empty>
          }
        >
          {(reminders) => (
            <Table
              label="Reminders"
              rows={reminders}
              columns={{ reminder: named, next: ({ due_at }) => <Time at={due_at} /> }}
              actions={({ id, text }) => (
                <DeleteButton name={text} path={`${REMINDERS}/${id}`}>
                  You will not be reminded of it.
                </DeleteButton>
              )}
            />
          )}
        </Paged>
      </Section>
    </TriggersFrame>
  );
}
