import type { Schema } from './engine-types.ts';

const KEPT = ['type', 'enum', 'const', 'description'];
const ANY_VALUE = {
  oneOf: [
    { type: ['string', 'number', 'boolean', 'null'] },
    { type: 'object', additionalProperties: true },
    { type: 'array' },
  ],
};

const isSchema = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const propertiesOf = (schema: Schema): Schema => (isSchema(schema.properties) ? schema.properties : {});
const isRequired = (schema: Schema, key: string): boolean =>
  Array.isArray(schema.required) && schema.required.includes(key);

/** The part of a JSON Schema that the engine's grammar can enforce. It writes every property, so optional ones may be null. */
export function toGrammarSchema(schema: unknown): Schema {
  if (!isSchema(schema)) return ANY_VALUE;
  const kept = Object.fromEntries(Object.entries(schema).filter(([key]) => KEPT.includes(key)));
  const choices = schema.anyOf ?? schema.oneOf;
  if (schema.enum || 'const' in schema) return kept;
  if (Array.isArray(choices)) return { description: kept.description, oneOf: choices.map(toGrammarSchema) };
  if (Array.isArray(schema.type)) return { oneOf: schema.type.map((type) => toGrammarSchema({ ...schema, type })) };
  if (schema.type === 'array') return { ...kept, items: toGrammarSchema(schema.items) };
  if (schema.type !== 'object') return schema.type ? kept : { ...kept, ...ANY_VALUE };
  if (!schema.properties) return { ...kept, additionalProperties: schema.additionalProperties !== false };
  const properties = Object.entries(propertiesOf(schema)).map(([key, property]) => {
    const { description, ...value } = toGrammarSchema(property);
    return [key, { description, ...(isRequired(schema, key) ? value : { oneOf: [{ type: 'null' }, value] }) }];
  });
  return { ...kept, properties: Object.fromEntries(properties) };
}

/** Removes the nulls that stand for optional properties. */
export function fromGrammarValue(value: unknown, schema: unknown): unknown {
  if (!isSchema(schema)) return value;
  if (Array.isArray(value)) return value.map((item) => fromGrammarValue(item, schema.items));
  if (!isSchema(value) || !schema.properties) return value;
  const given = Object.entries(value).filter(([key, item]) => item !== null || isRequired(schema, key));
  return Object.fromEntries(given.map(([key, item]) => [key, fromGrammarValue(item, propertiesOf(schema)[key])]));
}
