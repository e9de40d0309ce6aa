import { CsvError, type Options, parse } from 'csv-parse/sync';
import { tableBlocks } from '../../net/table-blocks.ts';
import type { Contents } from './formats.ts';
import { Unreadable } from './unreadable.ts';

/** Of two that fit equally, the first wins: a comma is far likelier than a semicolon to be part of a value. */
const DELIMITERS = ['\t', ';', '|', ','];
const OPTIONS: Options = { relax_column_count: true, relax_quotes: true, ltrim: true };

/** How many of the first rows this delimiter cuts into the same number of cells. */
function fitOf(text: string, delimiter: string): number {
  try {
    const rows = parse(text, { ...OPTIONS, delimiter, skip_empty_lines: true, to: 50 });
    // Quotes that are left at a cell's edge show that it was cut in the wrong place.
    const whole = rows.filter((row) => row.length > 1 && !row.some((cell) => /^"|[,;\t]"/.test(cell)));
    const alike = Map.groupBy(whole, (row) => row.length);
    return Math.max(0, ...Array.from(alike.values(), (group) => group.length));
  } catch {
    return 0;
  }
}

export function readCsv(source: string): Contents {
  const bare = source.match(/^```\w*\n(.*)\n```\s*$/s)?.[1] ?? source;
  const declared = bare.match(/^"?sep=(.)"?\n/i);
  const text = bare.slice(declared?.[0].length);
  const fits = DELIMITERS.map((delimiter) => fitOf(text, delimiter));
  const best = Math.max(...fits);
  const delimiter = declared?.[1] ?? (best ? DELIMITERS[fits.indexOf(best)] : ',');
  try {
    return { blocks: tableBlocks(parse(text, { ...OPTIONS, delimiter })) };
  } catch (error) {
    if (!(error instanceof CsvError) || error.code !== 'CSV_QUOTE_NOT_CLOSED') throw error;
    throw new Unreadable(`Row ${Number(error.records) + 1} opens a quotation mark that is never closed.`);
  }
}
