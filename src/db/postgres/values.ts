import pg from 'pg';

const { BOOL, INT8, NUMERIC, TEXT } = pg.types.builtins;

/** PostgreSQL's text cannot hold NUL. It is stored as U+0001 U+0001, and U+0001 as U+0001 U+0002, which keeps the order. */
export const toParameter = (value: unknown): unknown =>
  typeof value === 'string' ? value.replaceAll('\x01', '\x01\x02').replaceAll('\0', '\x01\x01') : value;

const PARSERS: Record<number, (text: string) => unknown> = {
  [TEXT]: (text) => text.replaceAll('\x01\x01', '\0').replaceAll('\x01\x02', '\x01'),
  [INT8]: Number,
  [NUMERIC]: Number,
  [BOOL]: (text) => Number(text === 't'),
};

/** Reads values as the JavaScript types that SQLite gives. */
export const sqliteTypes: pg.CustomTypesConfig = {
  getTypeParser: (type: number) => PARSERS[type] ?? pg.types.getTypeParser(type),
};
