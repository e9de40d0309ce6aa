import type { ReactNode } from 'react';
import { Field } from '../../kit/field.tsx';
import type { Parameter } from './parameters.ts';

const TYPES = { string: 'Text', number: 'Number', integer: 'Whole number', boolean: 'Yes or no' };
const SOURCES = {
  '': 'The model',
  id: 'Verified visitor’s id',
  name: 'Verified visitor’s name',
  email: 'Verified visitor’s e-mail',
};

export function ParameterFields({ row, change }: { row: Parameter; change(to: Partial<Parameter>): void }): ReactNode {
  const schema = Object(row.schema);
  const type = typeof schema.type === 'string' && schema.type in TYPES ? schema.type : '';
  return (
    <>
      <Field label="Name" code required value={row.name} onChange={({ target }) => change({ name: target.value })} />
      <Field
        label="Type"
        options={{ ...TYPES, ...(!type && { '': 'As in the schema' }) }}
        value={type}
        onChange={({ target }) => change({ schema: { ...schema, type: target.value } })}
      />
      <Field
        label="Filled by"
        options={SOURCES}
        value={row.from}
        onChange={({ target }) => change({ from: target.value as Parameter['from'] })}
      />
      <Field
        label="Meaning"
        value={String(schema.description ?? '')}
        onChange={({ target }) => change({ schema: { ...schema, description: target.value || undefined } })}
      />
      <Field
        type="checkbox"
        label="Required"
        checked={row.required}
        onChange={() => change({ required: !row.required })}
      />
    </>
  );
}
