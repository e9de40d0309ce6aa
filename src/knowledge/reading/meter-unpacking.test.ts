import { brotliCompressSync, constants, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readPdf } from './read-pdf.ts';

const MB = 2 ** 20;
const WORDS = 'BT /F 10 Tf 50 800 Td (Hello) Tj ET\n';
const padded = (bytes) => Buffer.concat([Buffer.from(WORDS), Buffer.alloc(bytes, ' ')]);
const stream = (data, entries = '') =>
  `<<${entries}/Length ${data.length}>>\nstream\n${data.toString('latin1')}\nendstream`;
const flate = (data, entries = '') => stream(deflateSync(data, { level: 1 }), `${entries}/Filter/FlateDecode`);
const twice = (data, entries = '') =>
  stream(deflateSync(deflateSync(data, { level: 1 })), `${entries}/Filter[/FlateDecode/FlateDecode]`);
const FORM = '/Subtype/Form/BBox[0 0 595 842]';

/** All pages share their contents, and an object that those may draw as `/X`. */
function pdfWith(contents, drawn = 'null', pages = 1) {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages}/Kids[${Array.from({ length: pages }, (_, page) => `${6 + page} 0 R`).join(' ')}]>>`,
    '<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</X 5 0 R>>>>',
    contents,
    drawn,
    ...Array(pages).fill('<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources 3 0 R/Contents 4 0 R>>'),
  ];
  const body = objects.map((object, index) => `${index + 1} 0 obj\n${object}\nendobj\n`).join('');
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<</Root 1 0 R>>\n%%EOF`, 'latin1');
}

const quickly = { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } };
test.each([
  ['a page', () => pdfWith(flate(padded(48 * MB)))],
  ['a page that is packed twice', () => pdfWith(twice(padded(48 * MB)))],
  ['a page in Brotli', () => pdfWith(stream(brotliCompressSync(padded(48 * MB), quickly), '/Filter/BrotliDecode'))],
  ['a form', () => pdfWith(stream(`${WORDS}/X Do`), twice(padded(48 * MB), FORM))],
  ['its text', () => pdfWith(flate(`BT /F 0.01 Tf 50 800 Td ${`(${'a'.repeat(500)}) Tj 0 -0.1 Td `.repeat(6000)} ET`))],
  ['many pages together', () => pdfWith(flate(padded(8 * MB)), 'null', 1000)],
])('a PDF is refused when %s swells', (_what, make) =>
  expect(readPdf(make())).rejects.toThrow('unpacks to far more than its size'),
);

test('pictures do not count, nor does a letterhead on each of many pages', async () => {
  const picture = flate(
    Buffer.alloc(49e6),
    '/Subtype/Image/Width 7000/Height 7000/ColorSpace/DeviceGray/BitsPerComponent 8',
  );
  expect((await readPdf(pdfWith(flate(`${WORDS}/X Do`), picture))).blocks).toMatchObject([{ text: 'Hello' }]);
  expect((await readPdf(pdfWith(flate('/X Do'), flate(padded(MB / 3), FORM), 120))).blocks).toHaveLength(120);
});
