/** Besides control characters, those that reorder a line can disguise it. Line feeds and tabs stay. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that cannot command the terminal that shows it. */
export const printable = (text: string): string => text.replace(UNSAFE, '');

/** The same JSON, with escapes for the unsafe characters that `JSON.stringify` leaves as they are. */
export const printableJson = (json: string): string =>
  json.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A command's result goes to standard output… */
export const print = (text: string): void => void process.stdout.write(`${printable(text)}\n`);

/** …and whatever else it has to say, to standard error. */
export const tell = (text: string): void => void process.stderr.write(`${printable(text)}\n`);

export interface JsonOption {
  json?: boolean;
}

/** Prints a result: as one line of JSON under `--json`, and otherwise as the text, if there is any. */
export function report({ json }: JsonOption, result: unknown, text = ''): void {
  if (json) print(printableJson(JSON.stringify(result)));
  else if (text) print(text);
}

export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map((cell) => printable(cell).replace(/[\n\t]/g, ' ')));
  const widths = (cells[0] ?? []).map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  return cells
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function sizeText(bytes: number): string {
  if (bytes >= 1e9) return `${(bytes / 1e9).toFixed(1)} GB`;
  return bytes >= 1e6 ? `${Math.round(bytes / 1e6)} MB` : `${Math.ceil(bytes / 1e3)} kB`;
}

/** The end of a command's help. */
export const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
