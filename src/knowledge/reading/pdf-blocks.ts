import type { Block } from '../../net/blocks.ts';
import { isValue, tableBlocks } from '../../net/table-blocks.ts';

/** A run of text on a page. `y` grows upwards. */
export interface Run {
  text: string;
  x: number;
  y: number;
  width: number;
  size: number;
}

interface Line {
  /** The stretches of it that wide gaps divide. */
  cells: { text: string; left: number; right: number }[];
  y: number;
  size: number;
  /** It goes on with the table row above it. */
  wraps?: boolean;
}

const textOf = ({ cells }: Line): string => cells.map(({ text }) => text).join(' ');

function linesOf(runs: Run[]): Line[] {
  const lines: Line[] = [];
  let spaced = false;
  let previousLeft = 0;
  for (const { text, x, y, width, size } of runs) {
    if (!text.trim()) {
      spaced ||= text !== '';
      continue;
    }
    const line = lines.at(-1);
    const last = line?.cells.at(-1);
    const cell = { text, left: x, right: x + width };
    if (!line || !last || Math.abs(line.y - y) > Math.max(size, line.size) / 2) lines.push({ cells: [cell], y, size });
    else if (x - last.right > size * 0.95 && /[\p{L}\p{N}]/u.test(last.text)) line.cells.push(cell);
    else {
      // Hebrew and Arabic run leftwards.
      const gap = Math.max(x - last.right, previousLeft - cell.right);
      last.text += spaced || gap > size / 6 ? ` ${text}` : text;
      last.right = cell.right;
    }
    spaced = false;
    previousLeft = x;
  }
  return lines;
}

const leftOf = ({ cells }: Line): number => cells[0]?.left ?? 0;

/**
 * Puts each cell under the column of the fullest line that it overlaps most, so that an empty cell shifts nothing.
 * A wrapped line goes into the row above it.
 */
function gridOf(lines: Line[]): string[][] {
  const columns = lines.reduce((best, line) => (line.cells.length > best.cells.length ? line : best)).cells;
  const rows: string[][] = [];
  for (const { cells, wraps } of lines) {
    if (!wraps) rows.push(columns.map(() => ''));
    const row = rows.at(-1) as string[];
    for (const [index, { text, left, right }] of cells.entries()) {
      const overlaps = columns.map((column) => Math.min(right, column.right) - Math.max(left, column.left));
      row[cells.length === columns.length ? index : overlaps.indexOf(Math.max(...overlaps))] += ` ${text}`;
    }
  }
  return rows.map((row) => row.map((cell) => cell.trim()));
}

/** Text is drawn cell by cell, so after a cell of several lines the row goes on further right, and higher up. */
function wrapsRow(line: Line, above: Line, first: Line, drop: number): boolean {
  if (drop < 0) return drop > -12 && leftOf(line) > (above.cells.at(-1)?.right ?? 0);
  const isIndented = leftOf(line) > (first.cells[0]?.right ?? 0);
  return drop < 1.4 && (isIndented || (above.wraps === true && leftOf(line) === leftOf(above)));
}

/** Cuts a page into headings, paragraphs and tables, wherever the size, the spacing or the columns change. */
function groupsOf(lines: Line[]): Line[][] {
  const drops = lines.map((line, index) => ((lines[index - 1]?.y ?? 0) - line.y) / line.size);
  const tight = drops.filter((drop) => drop > 0.9).sort((a, b) => a - b);
  const spacing = Math.min(2.4, tight[Math.floor(tight.length / 4)] ?? 1.2);
  const groups: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const [group, above, drop = 0] = [groups.at(-1), lines[index - 1], drops[index]];
    const first = group?.[0];
    const inTable = Number(first?.cells.length) > 1;
    const isSameSize = above && Math.abs(above.size - line.size) < (inTable ? 3 : 1);
    line.wraps = inTable && isSameSize && first && wrapsRow(line, above, first, drop);
    const follows = line.cells.length > 1 === inTable && drop > 0 && drop < (inTable ? 12 : spacing * 1.25);
    if (group && isSameSize && (line.wraps || follows)) group.push(line);
    else groups.push([line]);
  }
  return groups;
}

/** A PDF holds only placed text, so its structure is told from the layout. */
export function pdfBlocks(pages: Run[][]): Block[] {
  const characters = new Map<number, number>();
  for (const { size, text } of pages.flat()) characters.set(size, (characters.get(size) ?? 0) + text.length);
  const [bodySize = 0] = [...characters].sort((a, b) => b[1] - a[1])[0] ?? [];
  const headingSizes = [...characters.keys()].filter((size) => size >= bodySize * 1.15).sort((a, b) => b - a);

  let header: string[] = [];
  return pages
    .flatMap((runs) => groupsOf(linesOf(runs)))
    .flatMap((group): Block[] => {
      const [{ cells, size }] = group as [Line];
      if (cells.length > 1 && !/^\w{1,2}[.)]$/.test(cells[0]?.text ?? '')) {
        const [first = [], ...rest] = gridOf(group);
        // A table that runs over a page often does not repeat its header.
        if (header.length === first.length && first.some(isValue)) return tableBlocks([header, first, ...rest], 1);
        if (rest.length) {
          header = first.some(isValue) ? [] : first;
          return tableBlocks([first, ...rest]);
        }
      }
      const text = group
        .map(textOf)
        .join('\n')
        .replace(/(\p{Ll})-\n(?=\p{Ll})/gu, '$1')
        .replace(/\n(?![•*–-] |\d+[.)] )/g, ' ');
      const level = Math.min(6, headingSizes.indexOf(size) + 1);
      if (!level || text.length >= 200) return [{ kind: 'text', text }];
      header = [];
      return [{ kind: 'heading', level, text }];
    });
}
