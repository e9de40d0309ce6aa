import { type ReactNode, useState } from 'react';
import type { Action } from '../../../../src/protocol/actions.ts';
import { request } from '../../../shared/request.ts';
import { DialogButton } from '../../kit/dialog.tsx';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';
import { navigate } from '../../kit/route.ts';
import { Section } from '../../kit/section.tsx';
import { parseObject } from '../parts/parse-object.ts';
import { botApi } from '../parts/paths.ts';
import { ParameterFields } from './parameter-fields.tsx';
import { fromRows, nextKey, toRows, withParameter, withPlaceholders } from './parameters.ts';
import { Rows } from './rows.tsx';

const METHODS = Object.fromEntries(['GET', 'POST', 'PUT', 'PATCH', 'DELETE'].map((method) => [method, method]));

function checkNames(rows: { name: string }[]): void {
  const twice = rows.find(({ name }, index) => rows.findIndex((row) => row.name === name) < index);
  if (twice) throw new Error(`“${twice.name}” is there twice. Rename or remove one.`);
}

export function ActionForm({ botId, action }: { botId: string; action?: Action }): ReactNode {
  const [schema, setSchema] = useState(action?.parameters ?? {});
  const [rows, setRows] = useState(action ? toRows(action) : []);
  const stored = action?.secret_header_names ?? [];
  const [headers, setHeaders] = useState(stored.map((name, key) => ({ key, name, value: '' })));
  const described = fromRows(rows, schema);
  const leave = (): void => navigate(`/bots/${botId}/actions`);

  async function save(values: Record<string, string>): Promise<void> {
    const all = withPlaceholders(rows, values.url ?? '');
    for (const named of [all, headers]) checkNames(named);
    const secret_headers = Object.fromEntries(headers.map(({ name, value }) => [name.trim(), value]));
    const fields = { ...values, ...fromRows(all, schema), secret_headers };
    if (action) await request('PATCH', botApi(botId, 'actions', action.id), fields);
    else await request('POST', botApi(botId, 'actions'), fields);
    leave();
  }
  function takeSchema(text?: string): void {
    const parameters = parseObject(text);
    if (parameters.type !== 'object') throw new Error('It must have "type": "object", and its "properties".');
    setSchema(parameters);
    setRows(toRows({ ...described, parameters }));
  }

  return (
    <Form submit={action ? 'Save' : 'Create action'} onCancel={leave} onSubmit={save}>
      <Section title="The call">
        <div className="columns">
          <Field
            label="Name"
            name="name"
            code
            required
            placeholder="find_order"
            defaultValue={action?.name}
            hint="Letters, digits, _ and -."
          />
          <Field label="Method" name="method" options={METHODS} defaultValue={action?.method} />
        </div>
        <Field
          label="What it does"
          name="description"
          required
          placeholder="Looks up an order’s status by its number."
          defaultValue={action?.description}
          hint="The model reads this to decide when to use it."
        />
        <Field
          label="Address"
          name="url"
          code
          required
          placeholder="https://shop.example/api/orders/{order_id}"
          defaultValue={action?.url}
          onBlur={({ target }) => setRows(withPlaceholders(rows, target.value))}
          hint="A {name} in the path or query becomes a parameter. The model can never change the host."
        />
      </Section>
      <Section
        title="Parameters"
        lead="Fill one from the verified visitor, and nobody can ask about someone else."
        actions={
          <>
            <button type="button" className="button" onClick={() => setRows(withParameter(rows))}>
              Add a parameter
            </button>
            <DialogButton label="Edit as JSON Schema">
              {(close) => (
                <Form
                  submit="Use it"
                  onCancel={close}
                  onSubmit={({ text }) => {
                    takeSchema(text);
                    close();
                  }}
                >
                  <Field
                    label="Schema"
                    name="text"
                    rows={14}
                    code
                    defaultValue={JSON.stringify(described.parameters, null, 2)}
                  />
                </Form>
              )}
            </DialogButton>
          </>
        }
      >
        <Rows noun="Parameter" rows={rows} onChange={setRows}>
          {(row, change) => <ParameterFields row={row} change={change} />}
        </Rows>
      </Section>
      <Section
        title="Secret headers"
        lead="For an API key. The model never sees them, and they are not shown again."
        actions={
          <button
            type="button"
            className="button"
            onClick={() => setHeaders([...headers, { key: nextKey(headers), name: '', value: '' }])}
          >
            Add a header
          </button>
        }
      >
        <Rows noun="Header" rows={headers} onChange={setHeaders}>
          {({ name, value }, change) => (
            <>
              <Field
                label="Header"
                code
                required
                placeholder="Authorization"
                value={name}
                onChange={({ target }) => change({ name: target.value })}
              />
              <Field
                label="Value"
                type="password"
                autoComplete="new-password"
                required={!stored.includes(name)}
                placeholder={stored.includes(name) ? 'Kept as it is' : 'Bearer …'}
                value={value}
                onChange={({ target }) => change({ value: target.value })}
              />
            </>
          )}
        </Rows>
      </Section>
    </Form>
  );
}
