import type { ReactNode } from 'react';
import { inWords } from '../../../shared/in-words.ts';
import { Field } from '../../kit/field.tsx';
import { useFilter } from '../../kit/route.ts';

/** A list's filter, kept in the address under `name`. */
export function Filter({ name, options }: { name: string; options: Record<string, string> }): ReactNode {
  const [value, set] = useFilter(name);
  const unlisted = value && !Object.hasOwn(options, value) && { [value]: 'No longer there' };
  return (
    <Field
      label={inWords(name)}
      options={{ '': 'Any', ...options, ...unlisted }}
      value={value}
      onChange={({ target }) => set(target.value)}
    />
  );
}
