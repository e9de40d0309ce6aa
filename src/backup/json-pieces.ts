type Row = Record<string, unknown>;

const isSequence = (value: unknown): value is Iterable<Row> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && Symbol.iterator in value;

/**
 * An object as JSON, a piece at a time. A field that is an iterator becomes a list that is never held in memory, with a
 * line for each row. `stringify` writes everything else.
 */
export function* jsonPieces(
  object: Row,
  stringify: (value: unknown, spaces?: number) => string,
  indent = '',
): Iterable<string> {
  if (!Object.values(object).some(isSequence)) return yield stringify(object);
  const inner = `${indent}  `;
  let before = '{';
  for (const [name, value] of Object.entries(object)) {
    if (value === undefined) continue;
    yield `${before}\n${inner}${JSON.stringify(name)}: `;
    before = ',';
    if (!isSequence(value)) {
      yield stringify(value, 2).replaceAll('\n', `\n${inner}`);
      continue;
    }
    let opening = '[';
    for (const row of value) {
      yield `${opening}\n${inner}  `;
      yield* jsonPieces(row, stringify, `${inner}  `);
      opening = ',';
    }
    yield opening === '[' ? '[]' : `\n${inner}]`;
  }
  yield `\n${indent}}`;
}
