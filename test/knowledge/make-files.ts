import { strToU8, zipSync } from 'fflate';

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';

export const zipOf = (files) =>
  Buffer.from(zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)]))));

export const paragraph = (text, style = '') =>
  `<w:p>${style && `<w:pPr><w:pStyle w:val="${style}"/></w:pPr>`}<w:r><w:t>${text}</w:t></w:r></w:p>`;

export const wordTable = (rows) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join('')}</w:tr>`).join('')}</w:tbl>`;

export const docxOf = (body) =>
  zipOf({
    'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
  });

/** Each sheet is `{name, state?, rows, before?, after?}`. A cell is a string, or the XML that follows `<c r="A1"`. */
export function xlsxOf(sheets, { formats = [], date1904 = false } = {}) {
  const strings = [];
  const cellOf = (cell, place) =>
    `<c r="${place}"${cell.xml ?? ` t="s"><v>${strings.push(`<si><t>${cell}</t></si>`) - 1}</v>`}</c>`;
  const rowOf = (row, top) =>
    `<row r="${top + 1}">${row.map((cell, left) => (cell ? cellOf(cell, `${'ABCDEFGH'[left]}${top + 1}`) : '')).join('')}</row>`;
  const parts = sheets.map(({ rows, before = '', after = '' }, index) => [
    `xl/worksheets/sheet${index}.xml`,
    `<worksheet>${before}<sheetData>${rows.map(rowOf).join('')}</sheetData>${after}</worksheet>`,
  ]);
  const listed = sheets.map(
    ({ name, state = 'visible' }, id) => `<sheet name="${name}" state="${state}" r:id="s${id}"/>`,
  );
  const related = sheets.map((_, id) => `<Relationship Id="s${id}" Target="worksheets/sheet${id}.xml"/>`);
  const idOf = (format, index) => (typeof format === 'number' ? format : 164 + index);
  const custom = formats.map((format, index) => `<numFmt numFmtId="${164 + index}" formatCode='${format}'/>`);
  const styles = formats.map((format, index) => `<xf numFmtId="${idOf(format, index)}"/>`);
  return zipOf({
    ...Object.fromEntries(parts),
    'xl/workbook.xml': `<workbook><workbookPr date1904="${date1904}"/><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${related.join('')}<Relationship Type="${RELATIONS}/styles" Target="/xl/styles.xml"/><Relationship Type="${RELATIONS}/sharedStrings" Target="sharedStrings.xml"/></Relationships>`,
    'xl/sharedStrings.xml': `<sst>${strings.join('')}</sst>`,
    'xl/styles.xml': `<styleSheet><numFmts>${custom.join('')}</numFmts><cellXfs><xf numFmtId="0"/>${styles.join('')}</cellXfs></styleSheet>`,
  });
}

/** A number in the format at this place, counted from 1, of `xlsxOf`'s list. */
export const number = (value, style = 0) => ({ xml: ` s="${style}"><v>${value}</v>` });

/** Each page is a list of `[text, x, y, size?]`. A page with none holds only a picture. */
export function pdfOf(pages) {
  const picture = 'q 500 0 0 700 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, index) => `${4 + index * 2} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    ...pages.flatMap((runs, index) => {
      const drawn = runs.map(([text, x, y, size = 10]) => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET`);
      const stream = drawn.join('\n') || picture;
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents ${5 + index * 2} 0 R>>`,
        `<</Length ${stream.length}>>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return Buffer.from(
    `${file}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF`,
  );
}
