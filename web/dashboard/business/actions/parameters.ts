import type { ActionFields } from '../../../../src/protocol/actions.ts';

type Schema = Record<string, unknown>;
export type Described = Pick<ActionFields, 'parameters' | 'visitor_parameters'>;

/** One row of the form. `schema` keeps whatever else was said about it, such as an `enum`. */
export interface Parameter {
  key: number;
  name: string;
  schema: Schema | boolean;
  required: boolean;
  /** The part of the verified visitor that fills it, or nothing for the model. */
  from: ActionFields['visitor_parameters'][string] | '';
}

export const nextKey = (rows: { key: number }[]): number => (rows.at(-1)?.key ?? 0) + 1;

export const withParameter = (rows: Parameter[], name = ''): Parameter[] => [
  ...rows,
  { key: nextKey(rows), name, schema: { type: 'string' }, required: true, from: '' },
];

/** Adds a row for each `{name}` in the address that has none. */
export function withPlaceholders(rows: Parameter[], url: string): Parameter[] {
  const names = new Set(url.match(/(?<=\{)[\w-]+(?=\})/g));
  for (const { name } of rows) names.delete(name);
  return [...names].reduce((all, name) => withParameter(all, name), rows);
}

export function toRows({ parameters, visitor_parameters }: Described): Parameter[] {
  const schemas = new Map(Object.entries((parameters.properties ?? {}) as Record<string, Schema>));
  const bound = new Map(Object.entries(visitor_parameters));
  return [...new Set([...schemas.keys(), ...bound.keys()])].map((name, key) => ({
    key,
    name,
    schema: schemas.get(name) ?? { type: 'string' },
    required: [parameters.required].flat().includes(name),
    from: bound.get(name) ?? '',
  }));
}

/** `rest` is the schema that the rows came from, whose other keywords stay. */
export function fromRows(rows: Parameter[], rest: Schema): Described {
  const required = rows.filter((row) => row.required).map(({ name }) => name);
  const properties = Object.fromEntries(rows.map(({ name, schema }) => [name, schema]));
  return {
    parameters: { ...rest, type: 'object', properties, required: required.length > 0 ? required : undefined },
    visitor_parameters: Object.fromEntries(rows.flatMap(({ name, from }) => (from ? [[name, from]] : []))),
  };
}
