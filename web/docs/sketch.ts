export interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  default?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

/** A JSON Schema, written the way that TypeScript would. */
export function sketch(schema: Schema, indent = ''): string {
  const { type, properties, required = [], additionalProperties: rest } = schema;
  const values = 'const' in schema ? [schema.const] : schema.enum;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return options.map((option) => sketch(option, indent)).join(' | ');
  if (type === 'array') return `Array<${sketch(schema.items ?? {}, indent)}>`;
  if (!properties && typeof rest === 'object') return `Record<string, ${sketch(rest, indent)}>`;
  if (!properties) return [type ?? 'unknown'].flat().join(' | ');
  const lines = Object.entries(properties).map(([name, property]) => {
    const fallback = 'default' in property ? ` = ${JSON.stringify(property.default)}` : '';
    return `${indent}  ${name}${required.includes(name) ? '' : '?'}: ${sketch(property, `${indent}  `)}${fallback}\n`;
  });
  return `{\n${lines.join('')}${indent}}`;
}
