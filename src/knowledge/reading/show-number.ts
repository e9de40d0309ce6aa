import { format, isDateFormat } from 'numfmt';

/** The formats that a workbook names only by number. */
export const BUILT_IN_FORMATS: Record<string, string> = {
  1: '0',
  2: '0.00',
  3: '#,##0',
  4: '#,##0.00',
  9: '0%',
  10: '0.00%',
  11: '0.00E+00',
  12: '# ?/?',
  13: '# ??/??',
  17: 'mmm-yy',
  18: 'h:mm AM/PM',
  19: 'h:mm:ss AM/PM',
  20: 'h:mm',
  21: 'h:mm:ss',
  22: 'yyyy-mm-dd hh:mm',
  45: 'mm:ss',
  46: '[h]:mm:ss',
  47: 'mm:ss.0',
  48: '##0.0E+0',
  ...Object.fromEntries([5, 6, 37, 38, 41, 42].map((id) => [id, '#,##0'])),
  ...Object.fromEntries([7, 8, 39, 40, 43, 44].map((id) => [id, '#,##0.00'])),
  ...Object.fromEntries([14, 15, 16, 27, 28, 29, 30, 31, 36, 50, 51, 54, 57, 58].map((id) => [id, 'yyyy-mm-dd'])),
};

const DAYS_FROM_1900_TO_1904 = 1462;

/** How the cells of one format are written: as Excel shows them, but for dates, since 01/02/2024 could be either. */
export function showNumber(pattern: string, from1904: boolean): (value: number) => string {
  // Excel's own General turns a barcode into 4.82E+12.
  if (/^(general|@|)$/i.test(pattern)) return (value) => String(Number(value.toPrecision(15)));
  const codes = pattern.replace(/"[^"]*"|\[[^\]]*\]|\\./g, '');
  const hasDay = isDateFormat(pattern) && /[dy]|mmm/i.test(codes);
  const isFullDate = hasDay && /d/i.test(codes) && /m/i.test(codes);
  const shown = isFullDate ? `yyyy-mm-dd${/h/i.test(codes) ? ' hh:mm' : ''}${/s/i.test(codes) ? ':ss' : ''}` : pattern;
  const shift = hasDay && from1904 ? DAYS_FROM_1900_TO_1904 : 0;
  return (value) => {
    const text = format(shown, value + shift, { throws: false, invalid: '#' });
    return /^#+$/.test(text) ? String(value) : text;
  };
}
