import { Braces } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Bot } from '../../../../src/protocol/bots.ts';
import { fetchApi } from '../../../shared/call-api.ts';
import { ActionButton } from '../../kit/action-button.tsx';
import { Dialog } from '../../kit/dialog.tsx';
import { Empty } from '../../kit/empty.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { Loaded } from '../../kit/loaded.tsx';
import { Section } from '../../kit/section.tsx';
import { useLive } from '../../kit/use-live.ts';
import { LongText } from '../parts/long-text.tsx';
import { parseObject } from '../parts/parse-object.ts';
import { botApi } from '../parts/paths.ts';

export function State({ bot }: { bot: Bot }): ReactNode {
  const path = botApi(bot.id, 'state');
  const state = useLive<object>(path, ['state']);
  const [edited, setEdited] = useState<{ text: string; version: string }>();
  const close = (): void => setEdited(undefined);

  async function edit(): Promise<void> {
    const response = await fetchApi(path, {});
    setEdited({ text: JSON.stringify(await response.json(), null, 2), version: response.headers.get('etag') ?? '' });
  }
  /** Sent with the version that was opened, so that what a run wrote meanwhile is not lost. */
  async function save({ text }: Record<string, string>): Promise<void> {
    const headers = { 'content-type': 'application/json', 'if-match': edited?.version ?? '' };
    const response = await fetch(path, { method: 'PUT', headers, body: JSON.stringify(parseObject(text)) });
    if (response.status === 412) throw new Error('The state has changed meanwhile. Copy your edit, and open it again.');
    if (!response.ok) throw new Error((await response.json()).detail);
    close();
  }

  return (
    <Section
      title="State"
      lead="What its runs keep for each other. Callers see only the keys that start with “public.”, and visitors none."
      actions={<ActionButton label="Edit" onClick={edit} />}
    >
      <Loaded of={state}>
        {(value) =>
          Object.keys(value).length > 0 ? (
            <LongText of={value} />
          ) : (
            <Empty icon={Braces} title="Nothing is kept yet">
              Tell a trigger to remember something, such as the last order that it handled, and it appears here.
            </Empty>
          )
        }
      </Loaded>
      {edited && (
        <Dialog title="Edit the state" onClose={close}>
          <Form submit="Save" onCancel={close} onSubmit={save}>
            <Field label="State as JSON" name="text" rows={14} code defaultValue={edited.text} />
          </Form>
        </Dialog>
      )}
    </Section>
  );
}
