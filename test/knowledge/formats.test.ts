import { randomBytes } from 'node:crypto';
import * as fc from 'fast-check';
import pino from 'pino';
import { describe, expect, onTestFinished, test } from 'vitest';
import { chunkBlocks, MAX_CHUNK_CHARACTERS } from '../../src/knowledge/reading/chunk-blocks.ts';
import { openReader } from '../../src/knowledge/reading/open-reader.ts';
import { readContents } from '../../src/knowledge/reading/read-contents.ts';
import { splitText } from '../../src/knowledge/reading/split-text.ts';
import { offThread } from '../../src/net/off-thread.ts';
import { pageText } from '../../src/net/page-text.ts';
import { docxOf, number, paragraph, pdfOf, wordTable, xlsxOf, zipOf } from './make-files.ts';

const textsOf = (blocks) => Array.from(chunkBlocks(blocks), ({ text }) => text);
const read = async (format, content, charset = undefined) =>
  textsOf((await readContents(Buffer.from(content), { format, charset })).blocks);
const seeded = { seed: 5, numRuns: 200 };

describe('CSV', () => {
  test.each([
    ['sku,region\n00123,NA\n', ['sku: 00123 | region: NA']],
    ['00123,NA', ['00123 | NA']],
    ['Topic;Policy\r\nReturns;30 days, unused\r\n', ['Topic: Returns | Policy: 30 days, unused']],
    ['Returns;30 days, unused\nPost;Free, tracked', ['Returns | 30 days, unused', 'Post | Free, tracked']],
    ['Returns,Unused items only\nPost,Free', ['Returns | Unused items only', 'Post | Free']],
    ['Product name,Unit price\nTea,2', ['Product name: Tea | Unit price: 2']],
    ['name,tags\nMug,red;blue\nCup,a;b', ['name: Mug | tags: red;blue', 'name: Cup | tags: a;b']],
    ['sep=;\na,b;c\n1,5;2', ['a,b: 1,5 | c: 2']],
    ['Prices,,\n,,\nZone,1 kg,5 kg\nEU,,9\n\nZone,1 kg,5 kg\n', ['Prices', 'Zone: EU | 5 kg: 9']],
    ['item,weight\n,kg\nTea,2', ['item: Tea | weight kg: 2']],
    ['SKU,Name,Price,\n,,S,L\nA1,Tea,2,3', ['SKU: A1 | Name: Tea | Price S: 2 | Price L: 3']],
    [',2023,,2024,\nItem,Q1,Q2,Q1,Q2\nTea,1,2,3,4', ['Item: Tea | 2023 Q1: 1 | 2023 Q2: 2 | 2024 Q1: 3 | 2024 Q2: 4']],
    ['Item,Price\nTea,2\n\nPost\nZone,Days\nEU,5', ['Item: Tea | Price: 2', 'Post', 'Zone: EU | Days: 5']],
    ['item\tsize\tnote\nPipe 3"\t\tx', ['item: Pipe 3" | note: x']],
  ])('reads %j', async (file, passages) => expect(await read('csv', file)).toEqual(passages));

  test('keeps any values under their columns, whatever the delimiter', async () => {
    const cell = fc.stringMatching(/^[a-z0-9][a-z0-9,;"| ]{0,8}[a-z0-9]$/).filter((text) => !text.includes('  '));
    const table = fc.array(fc.tuple(cell, cell, cell), { minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(table, fc.constantFrom(',', ';', '\t'), async (rows, delimiter) => {
        const quoted = (text) =>
          text.includes(delimiter) || text.includes('"') ? `"${text.replaceAll('"', '""')}"` : text;
        const file = [['A', 'B', 'C'], ...rows].map((row) => row.map(quoted).join(delimiter)).join('\n');
        expect(await read('csv', file)).toEqual(rows.map(([a, b, c]) => `A: ${a} | B: ${b} | C: ${c}`));
      }),
      seeded,
    );
  });

  test('reads UTF-16 and a named encoding, and never guesses one', async () => {
    const legacy = [0xd7, 0xe0, 0xe9];
    expect(await read('csv', Buffer.from('\ufeffa\tb\r\nЧай\tx', 'utf16le'))).toEqual(['a: Чай | b: x']);
    expect(await read('csv', legacy, 'windows-1251')).toEqual(['Чай']);
    await expect(read('csv', legacy)).rejects.toThrow(/not UTF-8.*encoding/);
  });

  test('names the row of an unclosed quote', () =>
    expect(read('csv', 'a,b\n1,2\n3,"four\n5,6')).rejects.toThrow('Row 3'));
});

describe('text and Markdown', () => {
  test('follows headings and tables, without comments or front matter', async () => {
    const file =
      '---\ntitle: Shop\n---\n# Help\n## Returns\nWithin 30 days. <!-- ask Bob -->\n\n<!-- draft -->\n\n## Sale today\n## Post\n|Zone|Price|\n|-|-|\n|EU|€5|';
    expect(await read('markdown', file)).toEqual([
      'Help > Returns\nWithin 30 days.',
      'Help\nSale today',
      'Help > Post\nZone: EU | Price: €5',
    ]);
  });

  test('keeps plain text as written, and each question with its answer', async () => {
    expect(await read('text', 'Can I pay cash?\n\nNo.\n\nIs 2*3*4 <b>ok</b>?\n\n<img src=x>')).toEqual([
      'Can I pay cash?\nNo.',
      'Is 2*3*4 <b>ok</b>?\n<img src=x>',
    ]);
  });

  test('joins a list to the words before it, but not a finished paragraph to the next', async () => {
    const long = 'It is fine. '.repeat(30).trim();
    expect(await read('text', `We post daily.\n\n${long}\n\n${long} Bring:\n\n- the box`)).toEqual([
      'We post daily.',
      long,
      `${long} Bring:\n- the box`,
    ]);
  });

  test('takes each long line as a paragraph, even in a huge text with no blank line', async () => {
    const line = 'It is fine. '.repeat(50).trim();
    const passages = await read('text', `${line}\n`.repeat(25_000));
    expect([passages.length, new Set(passages)]).toEqual([25_000, new Set([line])]);
  }, 60_000);

  test('splitting loses nothing and breaks no character', async () => {
    const text = fc.string({
      unit: fc.constantFrom('a', 'word ', '. A', '\n', '😀', '語。'),
      maxLength: 300,
      size: 'max',
    });
    await fc.assert(
      fc.property(text, fc.integer({ min: 10, max: 80 }), (whole, most) => {
        const pieces = splitText(whole, most);
        expect(pieces.join('').replace(/\s/g, '')).toBe(whole.replace(/\s/g, ''));
        expect(pieces.filter((piece) => piece.length > most || !piece.isWellFormed())).toEqual([]);
      }),
      seeded,
    );
  });

  test('each piece of a long row names the row', () => {
    const pieces = textsOf([{ kind: 'row', text: `SKU: 7 | Name: Mug | About: ${'It is fine. '.repeat(400)}` }]);
    expect(pieces.length).toBeGreaterThan(2);
    for (const piece of pieces) expect(piece).toMatch(/^SKU: 7 \| Name: Mug/);
    for (const piece of pieces) expect(piece.length).toBeLessThanOrEqual(MAX_CHUNK_CHARACTERS);
  });
});

describe('HTML', () => {
  const source = {
    bytes: Buffer.from(
      `<meta charset=windows-1252><title>Caf\xe9</title><nav><a href="/a#top">Menu</a></nav><script>x()</script>
      <main><h1>Tea</h1><p>Now <del>9</del> <b>5</b>\x80<ol><li><p>Boil<li>Pour</ol><div hidden>Folded</div>
      <table><tr><th>Kind<th>Size<th>Price<tr><td rowspan=2>Green<td>S<td>2<tr><td>L<td>3</table></main>
      <footer><a href="mailto:a@b.example">Open</a> 9 to 5</footer>`,
      'latin1',
    ),
    contentType: 'text/html',
    url: 'https://shop.example/tea',
  };

  const pageTextOffThread = offThread(new URL('../../src/net/page-text', import.meta.url), 'pageText');

  test('gives the title, links and text, on or off the thread', async () => {
    const page = pageText(source);
    expect(page).toMatchObject({ title: 'Café', links: [{ url: 'https://shop.example/a', text: 'Menu' }] });
    expect(page.text).toBe(
      '# Tea\n\nNow ~~9~~ 5€\n\n1. Boil\n\n2. Pour\n\nFolded\n\nKind: Green | Size: S | Price: 2\nKind: Green | Size: L | Price: 3\n\n---\n\nOpen 9 to 5',
    );
    expect(await pageTextOffThread(source, new AbortController().signal)).toEqual(page);
  });

  test('stops reading when told to', () =>
    expect(pageTextOffThread(source, AbortSignal.abort(new Error('Late')))).rejects.toThrow('Late'));
});

describe('Office files', () => {
  test('a DOCX follows its headings, and may be only a table', async () => {
    const table = wordTable([
      ['Item', 'Warranty'],
      ['Kettle', '2 years'],
    ]);
    expect(await read('docx', docxOf(table))).toEqual(['Item: Kettle | Warranty: 2 years']);
    expect(await read('docx', docxOf(paragraph('Care', 'Heading1') + paragraph('Descale.')))).toEqual([
      'Care\nDescale.',
    ]);
  });

  test('an XLSX gives the values that Excel shows, from each visible sheet', async () => {
    const formula = { xml: ' s="4"><f>2*617.25</f><v>1234.5</v>' };
    const file = xlsxOf(
      [
        {
          name: 'Stock',
          before: '<cols><col min="7" max="7" hidden="1"/></cols>',
          rows: [
            ['SKU', 'From', 'Off', 'Price', 'EAN', 'Opens', 'Cost'],
            [number(123, 1), number(45323, 2), number(0.15, 3), formula, number(4820000000017), number(0.375, 5), 'x'],
          ],
        },
        { name: 'Margins', state: 'hidden', rows: [['secret']] },
        {
          name: 'Teas',
          after: '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>',
          rows: [
            ['Kind', 'Name', 'Left'],
            ['Green', 'Sencha', number(0.1 + 0.2)],
            ['', 'Matcha', { xml: '><f>A1</f>' }],
          ],
        },
      ],
      { formats: ['00000', 14, 9, '"$"#,##0.00', 20] },
    );
    const { blocks, warnings } = await readContents(file, { format: 'xlsx' });
    expect(textsOf(blocks)).toEqual([
      'Stock\nSKU: 00123 | From: 2024-02-01 | Off: 15% | Price: $1,234.50 | EAN: 4820000000017 | Opens: 9:00',
      'Teas\nKind: Green | Name: Sencha | Left: 0.3',
      'Teas\nKind: Green | Name: Matcha',
    ]);
    expect(warnings.join()).toMatch(/hidden columns.*hidden sheet "Margins".*no saved result/);
  });

  test('dates that count from 1904 are the same dates', async () => {
    const file = xlsxOf([{ name: 'S', rows: [[number(43861.5, 1)]] }], { formats: ['d/m/yy h:mm'], date1904: true });
    expect(await read('xlsx', file)).toEqual(['S\n2024-02-01 12:00']);
  });

  test.each([
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'old Office format or has a password'],
    [zipOf({ 'photo.txt': 'x' }), 'archive of another kind'],
    ['Just words', 'damaged or of another kind'],
  ])('refuses what is not one, with the cause (%#)', (file, cause) =>
    expect(read('docx', file)).rejects.toThrow(cause),
  );

  test('a sheet costs only its filled cells, and none may lie outside the grid', async () => {
    const sheetOf = (rows) => xlsxOf([{ name: 'S', rows: [], before: `<sheetData>${rows}</sheetData>` }]);
    const farRight = '<row><c><v>1</v></c><c r="XFD1"><v>2</v></c></row>'.repeat(20_000);
    expect((await read('xlsx', sheetOf(farRight))).at(-1)).toBe('S\n1 | 2');
    for (const outside of ['<row><c r="ZZZZZZ1"><v>1</v></c></row>', '<row r="99999999999"/>']) {
      await expect(read('xlsx', sheetOf(outside))).rejects.toThrow('outside the grid');
    }
  });

  test('refuses one that would swell, before unpacking it', async () => {
    const file = docxOf(paragraph(randomBytes(600_000).toString('hex')));
    file.writeUInt32LE(2 ** 29, file.lastIndexOf('PK\x01\x02') + 24);
    await expect(read('docx', file)).rejects.toThrow('unpacks to over the limit');
  });
});

test('a PDF keeps the spaces in a line that runs leftwards', async () => {
  const leftwards = [
    ['within', 300, 700],
    ['14', 285, 700],
    ['days', 260, 700],
  ];
  expect(await read('pdf', pdfOf([leftwards]))).toEqual(['within 14 days']);
});

test('a PDF gives headings, paragraphs and table rows, and names pages without text', async () => {
  const row = (y, ...cells) => cells.flatMap((text, column) => (text ? [[text, 50 + column * 120, y]] : []));
  const page = [
    ['Delivery', 50, 800, 18],
    ['Parcels leave our ware-', 50, 770],
    ['house on the same day.', 50, 758],
    ...row(720, 'Zone', 'Days', 'Price'),
    ...row(705, 'Europe', '', '9'),
    ...row(690, 'Asia', 'About ten,'),
    ...row(678, '', 'by air'),
    ...row(690, '', '', '20'),
  ];
  const { blocks, warnings } = await readContents(pdfOf([page, row(800, 'Africa', '12', '25'), []]), {
    format: 'text',
  });
  expect(textsOf(blocks)).toEqual([
    'Delivery\nParcels leave our warehouse on the same day.',
    'Delivery\nZone: Europe | Price: 9',
    'Delivery\nZone: Asia | Days: About ten, by air | Price: 20',
    'Delivery\nZone: Africa | Days: 12 | Price: 25',
  ]);
  expect(warnings).toEqual(['These pages have no text, and may be scans: 3.']);
});

describe('the reading process', () => {
  const { signal } = new AbortController();
  function readerWith(limits) {
    const reader = openReader(pino({ enabled: false }), limits);
    onTestFinished(reader.close);
    return (format, content) => reader.read([Buffer.from(content)], { format }, signal);
  }

  test('is stopped at its memory limit, and then reads the next file', async () => {
    const readFile = readerWith({ maxMegabytes: 300 });
    await expect(readFile('docx', docxOf(paragraph('x').repeat(600_000)))).rejects.toThrow('300 MB of memory');
    expect((await readFile('text', 'Fine.')).chunks).toMatchObject([{ text: 'Fine.' }]);
  }, 90_000);

  test('is stopped at its time limit', () =>
    expect(readerWith({ timeoutMs: 1 })('html', '<p>x'.repeat(200_000))).rejects.toThrow('0.001 seconds'));
});
