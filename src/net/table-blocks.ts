import type { Block } from './blocks.ts';

const filled = (row: string[]): string[] => row.filter(Boolean);
const isValue = (cell: string): boolean => /^[\p{Sc}+-]?\s?\d/u.test(cell) && !/^(19|20)\d\d$/.test(cell);
const isProse = (cell: string): boolean => cell.length > 60 || /\p{L}{4}[.!?]$/u.test(cell);

/** A list of pairs often has no header. A wider table needs one, even if it reads "1 kg" or "2025". */
function namesColumns(row: string[]): boolean {
  const cells = filled(row);
  return row.length <= 2 ? !cells.some((cell) => isValue(cell) || isProse(cell)) : !isValue(row[0] ?? '');
}

/** Drops the empty rows, and the columns that are empty throughout. */
function tidy(table: string[][]): string[][] {
  const used = new Set<number>();
  const rows = table.map((row) =>
    Array.from(row, (cell = '', column) => {
      const text = cell.replace(/\s+/g, ' ').trim();
      if (text) used.add(column);
      return text;
    }),
  );
  const columns = [...used].sort((a, b) => a - b);
  return rows.filter((row) => row.some(Boolean)).map((row) => columns.map((column) => row[column] ?? ''));
}

/** How many rows of titles and notes stand above the header. */
function countPreamble(rows: string[][]): number {
  const top = rows.slice(0, 30).map((row) => filled(row).length);
  const widest = Math.max(...top);
  const first = top.findIndex((cells) => cells > 1 && (cells > 2 || cells * 2 > widest));
  return Math.max(0, first);
}

/**
 * Turns a grid into rows that stand alone, such as `SKU: 00123 | Region: NA`. Values are never converted.
 * `headerRows` is how many rows name the columns, where the format says so.
 */
export function tableBlocks(table: string[][], headerRows?: number): Block[] {
  const all = tidy(table);
  const start = headerRows === undefined ? countPreamble(all) : 0;
  const rows = all.slice(start);
  const blocks: Block[] = all.slice(0, start).map((row) => ({ kind: 'text', text: filled(row).join(' ') }));
  const wanted = headerRows ?? Number(namesColumns(rows[0] ?? []));
  const header = rows.length > wanted ? rows.slice(0, wanted) : [];
  const names = header[0]?.map((_, column) => [...new Set(header.map((row) => row[column]))].join(' ').trim()) ?? [];
  for (const row of rows.slice(header.length)) {
    if (names.length > 1 && row.every((cell, column) => cell === names[column])) continue;
    const cells = row.map((cell, column) => (cell && names[column] ? `${names[column]}: ${cell}` : cell));
    blocks.push({ kind: 'row', text: filled(cells).join(' | ') });
  }
  return blocks;
}
