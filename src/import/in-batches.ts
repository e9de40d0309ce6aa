/** Small enough that storing one holds up the live conversation for only a few milliseconds. */
const BATCH_ROWS = 250;
const BATCH_CHARACTERS = 500_000;

/** Groups the rows of a query. When a damaged file ends it early, the rows before the damage still come out. */
export function* inBatches<Row extends object>(rows: Iterable<Row>): Iterable<Row[]> {
  let batch: Row[] = [];
  let characters = 0;
  try {
    for (const row of rows) {
      batch.push(row);
      for (const value of Object.values(row)) if (typeof value === 'string') characters += value.length;
      if (batch.length < BATCH_ROWS && characters < BATCH_CHARACTERS) continue;
      yield batch;
      batch = [];
      characters = 0;
    }
  } catch (error) {
    if (batch.length) yield batch;
    throw error;
  }
  if (batch.length) yield batch;
}
