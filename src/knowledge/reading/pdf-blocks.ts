import type { Block } from '../../net/blocks.ts';
import { tableBlocks } from '../../net/table-blocks.ts';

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
}

const textOf = ({ cells }: Line): string => cells.map(({ text }) => text).join(' ');

function linesOf(runs: Run[]): Line[] {
  const lines: Line[] = [];
  let spaced = false;
  for (const { text, x, y, width, size } of runs) {
    if (!text.trim()) {
      spaced ||= text !== '';
      continue;
    }
    const line = lines.at(-1);
    const last = line?.cells.at(-1);
    const cell = { text, left: x, right: x + width };
    if (!line || !last || Math.abs(line.y - y) > Math.max(size, line.size) / 2) lines.push({ cells: [cell], y, size });
    else if (x - last.right > size * 1.2 && /[\p{L}\p{N}]/u.test(last.text)) line.cells.push(cell);
    else {
      last.text += spaced || x - last.right > size / 6 ? ` ${text}` : text;
      last.right = cell.right;
    }
    spaced = false;
  }
  return lines;
}

/** Puts each cell under the column of the fullest line that it overlaps most, so that an empty cell shifts nothing. */
function gridOf(lines: Line[]): string[][] {
  const columns = lines.reduce((best, line) => (line.cells.length > best.cells.length ? line : best)).cells;
  return lines.map(({ cells }) => {
    if (cells.length === columns.length) return cells.map(({ text }) => text);
    const row = columns.map(() => '');
    for (const { text, left, right } of cells) {
      const overlaps = columns.map((column) => Math.min(right, column.right) - Math.max(left, column.left));
      row[overlaps.indexOf(Math.max(...overlaps))] += ` ${text}`;
    }
    return row;
  });
}

/** Cuts a page into headings, paragraphs and tables, wherever the size, the spacing or the columns change. */
function groupsOf(lines: Line[]): Line[][] {
  const drops = lines.map((line, index) => ((lines[index - 1]?.y ?? 0) - line.y) / line.size);
  const tight = drops.filter((drop) => drop > 0.9).sort((a, b) => a - b);
  const spacing = Math.min(2.4, tight[Math.floor(tight.length / 4)] ?? 1.2);
  const groups: Line[][] = [];
  for (const [index, line] of lines.entries()) {
    const [above, drop = 0, inTable] = [lines[index - 1], drops[index], line.cells.length > 1];
    const alike = above && above.cells.length > 1 === inTable && Math.abs(above.size - line.size) < (inTable ? 3 : 1);
    if (alike && drop > 0 && drop < (inTable ? 4 : spacing * 1.25)) groups.at(-1)?.push(line);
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

  return pages
    .flatMap((runs) => groupsOf(linesOf(runs)))
    .flatMap((group): Block[] => {
      const [{ cells, size }] = group as [Line];
      if (cells.length > 1 && group.length > 1 && !/^\w{1,2}[.)]$/.test(cells[0]?.text ?? '')) {
        return tableBlocks(gridOf(group));
      }
      const text = group
        .map(textOf)
        .join('\n')
        .replace(/(\p{Ll})-\n(?=\p{Ll})/gu, '$1')
        .replace(/\n(?![•*–-] |\d+[.)] )/g, ' ');
      const level = Math.min(6, headingSizes.indexOf(size) + 1);
      return [level && text.length < 200 ? { kind: 'heading', level, text } : { kind: 'text', text }];
    });
}
