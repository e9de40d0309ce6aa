type Schema = Record<string, unknown>;

/**
 * A tool's schema as providers take it: an object with properties, and no choice at its top. One schema that a
 * provider refuses would fail every turn that lists it.
 */
export function offeredSchema(schema: Schema): Schema {
  const { $schema, anyOf, oneOf, allOf, not, enum: _, properties, ...rest } = schema;
  const branches = [anyOf, oneOf, allOf].flatMap((list): (Schema | null)[] => (Array.isArray(list) ? list : []));
  return {
    ...rest,
    type: 'object',
    properties: Object.assign({}, ...branches.map((branch) => branch?.properties), properties),
  };
}
