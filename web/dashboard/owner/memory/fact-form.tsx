import type { ReactNode } from 'react';
import { type Category, type Fact, MAX_FACT_CHARACTERS } from '../../../../src/protocol/facts.ts';
import { request } from '../../../shared/request.ts';
import { Field } from '../../kit/field.tsx';
import { Form } from '../../kit/form.tsx';

export const CATEGORIES: Record<Category, string> = {
  general: 'General',
  identity: 'Identity',
  preference: 'Preference',
  habit: 'Habit',
  relationship: 'Relationship',
  goal: 'Goal',
};

/** Corrects `fact`, or adds one. */
export function FactForm({ fact, close }: { fact?: Fact; close(): void }): ReactNode {
  const save = (values: object): Promise<unknown> =>
    fact ? request('PUT', `/api/facts/${fact.id}`, values) : request('POST', '/api/facts', values);
  return (
    <Form submit="Save" onCancel={close} onSubmit={(values) => save(values).then(close)}>
      <Field
        label="Fact"
        name="fact"
        rows={3}
        required
        maxLength={MAX_FACT_CHARACTERS}
        defaultValue={fact?.fact}
        hint="One thing at a time, such as “Is allergic to peanuts”."
      />
      <Field label="Category" name="category" options={CATEGORIES} defaultValue={fact?.category} />
    </Form>
  );
}
