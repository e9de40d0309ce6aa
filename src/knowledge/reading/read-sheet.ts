import { Unreadable } from './unreadable.ts';
import { walkXml, type XmlElement } from './walk-xml.ts';

interface Workbook {
  strings: string[];
  /** By a cell's style number. */
  numbers: ((value: number) => string)[];
}

interface Sheet {
  rows: string[][];
  hiddenColumns: number;
  /** Formulas that were saved without their results. */
  uncalculated: number;
}

/** A piece of a string's text, as opposed to its reading aid. */
export const isStringPiece = ({ name, parent }: XmlElement): boolean => name === 't' && parent?.name !== 'rPh';

/** The format's own. */
const GRID = { rows: 2 ** 20, columns: 2 ** 14 };

function checkInside(place: number, size: number): number {
  if (place < size) return place;
  throw new Unreadable('It is damaged: it has a cell outside the grid of a sheet.');
}

function placeOf(reference: string): { row: number; column: number } {
  const [, letters = '', digits] = reference.match(/^([A-Z]*)(\d*)/) ?? [];
  const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
  return { row: Number(digits) - 1, column };
}

function textOf(value: string, { t: type = 'n', s: style = '0' }: Record<string, string>, book: Workbook): string {
  if (value === '') return '';
  if (type === 'n') return book.numbers[Number(style)]?.(Number(value)) ?? value;
  if (type === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  if (type === 'd') return value.replace(/T00:00(:00(\.0+)?)?Z?$/, '').replace('T', ' ');
  const text = type === 's' ? (book.strings[Number(value)] ?? '') : value;
  return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** Hidden columns are left out, being where costs and notes are kept from customers. Rows are hidden by mere filters. */
export function readSheet(xml: string, book: Workbook): Sheet {
  const rows = new Map<number, string[]>();
  const hidden: [first: number, last: number][] = [];
  const leftOut = new Set<number>();
  const used = new Set<number>();
  let [row, cells, column, value, isFormula, uncalculated] = [-1, [] as string[], -1, '', false, 0];

  function endCell(attributes: Record<string, string>): void {
    column = checkInside(attributes.r ? placeOf(attributes.r).column : column + 1, GRID.columns);
    if (isFormula && value === '' && attributes.t !== 'str') uncalculated++;
    const text = textOf(value, attributes, book);
    if (text && hidden.some(([first, last]) => column >= first && column <= last)) leftOut.add(column);
    else if (text) {
      cells[column] = text;
      used.add(column);
    }
    [value, isFormula] = ['', false];
  }

  /** A category that is merged down beside several rows belongs to each. */
  function fillMerged(range: string): void {
    const [from, to] = range.split(':').map(placeOf);
    const text = from && rows.get(from.row)?.[from.column];
    if (!text || !to) return;
    for (let below = from.row + 1; below <= Math.min(to.row, row); below++) {
      const target = rows.get(below);
      if (target) target[from.column] = text;
    }
  }

  walkXml(xml, (element) => {
    const { name, attributes, parent } = element;
    if (name === 'v' || isStringPiece(element)) value += element.text;
    else if (name === 'f' && parent?.name === 'c') isFormula = true;
    else if (name === 'c') endCell(attributes);
    else if (name === 'mergeCell') fillMerged(attributes.ref ?? '');
    else if (name === 'col' && /^(1|true)$/.test(attributes.hidden ?? '')) {
      hidden.push([Number(attributes.min) - 1, Number(attributes.max) - 1]);
    } else if (name === 'row' && parent?.name === 'sheetData') {
      row = checkInside(attributes.r ? Number(attributes.r) - 1 : row + 1, GRID.rows);
      if (cells.length) rows.set(row, cells);
      [cells, column] = [[], -1];
    }
  });
  // Otherwise a value far to the right would make each row as long as the grid is wide.
  const columns = [...used].sort((a, b) => a - b);
  const withGaps = [...rows].flatMap(([number, sparse]) => {
    const texts = columns.map((place) => sparse[place] ?? '');
    return rows.has(number - 1) ? [texts] : [[], texts];
  });
  return { rows: withGaps, hiddenColumns: leftOut.size, uncalculated };
}
