import type { Block } from './blocks.ts';

type Row = string[];

const UNIT = /^[([]?(\p{Sc}|%|°[CF]|[A-Z]{3}|\p{Ll}{1,4}[²³.]?)[)\]]?$/u;

const filled = (row: Row): string[] => row.filter(Boolean);
const isProse = (cell: string): boolean => cell.length > 60 || /\p{L}{4}[.!?]$/u.test(cell);

/** An amount, a code or a date, rather than the name of a column, which may well be a year. */
export const isValue = (cell = ''): boolean => /^[\p{Sc}+-]?\s?\d/u.test(cell) && !/^(19|20)\d\d$/.test(cell);

/**
 * A list of pairs often has no header, and its first pair must not label the others: names are single words, or stand
 * over values. A wider table needs a header, even if it reads "1 kg".
 */
function namesColumns(row: Row, below: Row[]): boolean {
  if (row.length > 2) return !isValue(row[0]);
  if (row.some((cell) => isValue(cell) || isProse(cell))) return false;
  const overValues = (column: number): boolean =>
    below.filter((cells) => isValue(cells[column])).length * 2 > below.length;
  return !row.some((cell) => cell.includes(' ')) || overValues(0) || overValues(1);
}

/** Drops the empty rows, and the columns that are empty throughout. */
function tidy(table: Row[]): Row[] {
  const used = new Set<number>();
  for (const row of table) for (const [column, cell] of row.entries()) if (cell) used.add(column);
  const columns = [...used].sort((a, b) => a - b);
  return table.filter((row) => row.some(Boolean)).map((row) => columns.map((column) => row[column] ?? ''));
}

/** Cuts tables that stand one below another: after a gap comes a row of names, where the last table had values. */
function separate(rows: Row[]): Row[][] {
  const tables: Row[][] = [];
  let [start, gap, last] = [0, -1, [] as Row];
  for (const [index, row] of rows.entries()) {
    const cells = filled(row);
    if (!cells.length && gap < 0) gap = index;
    if (cells.length < 2) continue;
    const renames = gap > 0 && !cells.some(isValue) && row.some((cell, column) => cell && isValue(last[column]));
    if (renames && filled(rows[index + 1] ?? []).length > 1) {
      tables.push(rows.slice(start, gap));
      start = gap;
    }
    [gap, last] = [-1, row];
  }
  return [...tables, rows.slice(start)];
}

/** Where the header's rows begin and end. Titles and notes may stand above them. */
function findHeader(rows: Row[]): [start: number, end: number] {
  const top = rows.slice(0, 30).map((row) => filled(row).length);
  const widest = Math.max(...top);
  const at = Math.max(
    0,
    top.findIndex((cells) => cells > 1 && (cells > 2 || cells * 2 > widest)),
  );
  const [above, names = [], below = [], first = []] = [rows[at - 1], ...rows.slice(at, at + 3)];
  if (!namesColumns(names, rows.slice(at + 1, at + 30))) return [at, at];
  const blanks = names.flatMap((name, column) => (column > 0 && !name ? column : []));
  const isLabel = first.some(isValue) && !below.some(isValue);
  const completes = blanks.length > 0 && blanks.every((column) => below[column] && isValue(first[column]));
  const givesUnits = !below[0] && below.every((cell, column) => !cell || (UNIT.test(cell) && isValue(first[column])));
  // Names that repeat, such as Q1 under each year, are told apart by the row above.
  const repeats = new Set(filled(names)).size < filled(names).length && filled(above ?? []).length > 1;
  return [at - Number(repeats), at + 1 + Number(isLabel && (completes || givesUnits))];
}

/** A name in the top row stands over the blanks to its right too, as a merged cell does. */
function namesOf([top = [], ...lower]: Row[]): string[] {
  let group = '';
  return top.map((cell, column) => {
    group = cell || (lower.length ? group : '');
    return [...new Set([group, ...lower.map((row) => row[column])])].join(' ').trim();
  });
}

function blocksOf(rows: Row[], headerRows?: number): Block[] {
  const [start, wanted] = headerRows === undefined ? findHeader(rows) : [0, headerRows];
  const end = wanted < rows.length ? wanted : start;
  const names = namesOf(rows.slice(start, end));
  const blocks: Block[] = rows.slice(0, start).map((row) => ({ kind: 'text', text: filled(row).join(' ') }));
  for (const row of rows.slice(end)) {
    if (names.length > 1 && row.every((cell, column) => cell === names[column])) continue;
    const cells = row.map((cell, column) => (cell && names[column] ? `${names[column]}: ${cell}` : cell));
    blocks.push({ kind: 'row', text: filled(cells).join(' | ') });
  }
  return blocks;
}

/**
 * Turns a grid into rows that stand alone, such as `SKU: 00123 | Region: NA`. Values are never converted.
 * `headerRows` is how many rows name the columns, where the format says so.
 */
export function tableBlocks(grid: Row[], headerRows?: number): Block[] {
  const rows = grid.map((row) => Array.from(row, (cell = '') => cell.replace(/\s+/g, ' ').trim()));
  return (headerRows === undefined ? separate(rows) : [rows]).flatMap((table) => blocksOf(tidy(table), headerRows));
}
