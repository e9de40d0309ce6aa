import { mkdtempSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import { create } from 'tar';
import { expect, test } from 'vitest';
import { writeAgenda } from '../../src/apps/calendar/write-agenda.ts';
import { unpackBackup } from '../../src/backup/unpack-backup.ts';
import { openWav } from '../../src/cli/speech/open-wav.ts';
import { readRecording } from '../../src/dashboard/read-recording.ts';
import { MAX_CHUNK_CHARACTERS } from '../../src/knowledge/reading/chunk-blocks.ts';
import { readerMethods } from '../../src/knowledge/reading/reader-methods.ts';
import { Unreadable } from '../../src/knowledge/reading/unreadable.ts';
import { openSafetensors } from '../../src/models/safetensors.ts';
import { SetupError } from '../../src/protocol/setup-error.ts';
import { wavFile } from '../../src/protocol/wav-file.ts';
import { HttpError } from '../../src/server/http-error.ts';
import { readSettingsFile } from '../../src/settings/settings-file.ts';
import { docxOf, number, paragraph, pdfOf, wordTable, xlsxOf } from '../knowledge/make-files.ts';
import { scratchFolder } from '../support/folders.ts';
import { mutated, RUNS, refusedClearly } from './mutated.ts';

const check = (arbitrary, property) => fc.assert(fc.asyncProperty(arbitrary, property), RUNS);
const isSetupError = (error) => error instanceof SetupError;

function checkOnDisk(arbitrary, property) {
  const path = join(scratchFolder(), 'file');
  return check(arbitrary, (bytes) => {
    writeFileSync(path, bytes);
    return property(path, bytes);
  });
}

/** A sound archive around one damaged file, as well as a damaged archive. */
function mutatedZip(zip) {
  const files = unzipSync(zip);
  const inside = Object.entries(files).map(([name, bytes]) =>
    mutated(bytes).map((changed) => zipSync({ ...files, [name]: changed }, { level: 0 })),
  );
  return fc.oneof(mutated(zip), ...inside);
}

const ROWS = [
  ['Item', 'Price', 'Since'],
  ['Tea', '2', '2024'],
];
const SHEET = {
  name: 'Prices',
  rows: [...ROWS, ['', number(0.5, 1), number(45_000, 2)]],
  before: '<cols><col min="4" max="5" hidden="1"/></cols>',
  after: '<mergeCells><mergeCell ref="A2:A3"/></mergeCells>',
};
const TABLE = '<table><tr><th colspan="2">A<tr><td rowspan="2">1<td>2</table><ol start="3"><li><a href="/1">B</a></ol>';
const SITEMAP = '<urlset><url><loc>https://shop.example/1?a=1&amp;b=2</loc></url></urlset>';

test.each([
  ['csv', mutated('sep=;\nItem;Price\n"Tea; green";2\n\n;kg\nMug;"3"\n')],
  ['markdown', mutated(`---\ntitle: 1\n---\n# A\n| a | b |\n|---|---|\n| 1 | 2 |\n\n<!-- c -->\n${TABLE}\n> 1. d`)],
  ['html', mutated(`<meta charset="utf-8"><base href="/2"><main><h1>A</h1>${TABLE}</main><footer>C</footer>`)],
  ['xml', fc.oneof(mutated(SITEMAP), mutated(gzipSync(SITEMAP)))],
  ['xlsx', mutatedZip(xlsxOf([SHEET], { formats: ['0.00%', 'd/m/yy'] }))],
  ['docx', mutatedZip(docxOf(paragraph('A', 'Heading1') + wordTable(ROWS)))],
  [
    'pdf',
    mutated(pdfOf([ROWS.flatMap((row, top) => row.map((cell, left) => [cell, 50 + left * 99, 700 - top * 15]))])),
  ],
])('damaged %s gives passages of a usable size, or is refused', (format, files) =>
  check(files, async (bytes) => {
    const reader = readerMethods();
    await reader.receive(bytes);
    const read = () => Array.fromAsync(reader.read({ format }));
    const [, ...batches] = (await refusedClearly(read, (error) => error instanceof Unreadable)) ?? [];
    expect(batches.flat().filter(({ text }) => !text || text.length > 2 * MAX_CHUNK_CHARACTERS)).toEqual([]);
  }),
);

test('a damaged calendar still gives an agenda', () => {
  const zone =
    'BEGIN:VTIMEZONE|TZID:Own|BEGIN:STANDARD|DTSTART:20201025T030000|RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU|TZOFFSETFROM:+0300|TZOFFSETTO:+0200|END:STANDARD|END:VTIMEZONE';
  const series =
    'BEGIN:VEVENT|UID:1|DTSTART;TZID=Own:20270101T090000|DURATION:PT1H|RRULE:FREQ=DAILY;INTERVAL=2;COUNT=9|EXDATE:20270103T070000Z|END:VEVENT';
  const change =
    'BEGIN:VEVENT|UID:1|SEQUENCE:1|RECURRENCE-ID;RANGE=THISANDFUTURE:20270105T070000Z|DTSTART:20270105T100000Z|DURATION:P1D|END:VEVENT';
  const file = ['BEGIN:VCALENDAR', zone, series, change, 'END:VCALENDAR'].join('|').replaceAll('|', '\r\n');
  const question = { owner: { timeZone: 'Europe/Kyiv', email: '' }, from: '2027-01-01', days: 7 };
  return check(
    fc.tuple(fc.oneof(mutated(file), mutated(file.replace('P1D', 'P4294967296D'))), fc.constantFrom('events', 'busy')),
    async ([bytes, view]) => {
      expect(writeAgenda({ ...question, bytes, view })).toMatch(/^Today is/);
    },
  );
});

test('a damaged WAV file gives no more samples than it has bytes, or is refused', async () => {
  const sound = new Uint8Array(await wavFile([Int16Array.of(1, 2, 3, 4)], 16_000).arrayBuffer());
  await checkOnDisk(mutated(sound), async (path, bytes) => {
    const posted = await refusedClearly(
      () => readRecording(bytes),
      (error) => error instanceof HttpError,
    );
    expect(posted?.length ?? 0).toBeLessThanOrEqual(bytes.length);
    const pieces = await Array.fromAsync((await openWav(path))?.samples ?? []);
    expect(pieces.every((piece) => piece.every(Number.isFinite))).toBe(true);
  });
});

test('a damaged safetensors file gives tensors that fit their shapes, or an error that names it', () => {
  const headers = mutated(JSON.stringify({ x: { dtype: 'F32', shape: [1, 2], data_offsets: [0, 8] } }));
  const fileOf = (header) =>
    Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, Buffer.alloc(8)]);
  return checkOnDisk(headers.map(fileOf), async (path) => {
    async function read() {
      const file = await openSafetensors(path);
      return file.read('x').finally(file.close);
    }
    const tensor = await refusedClearly(
      read,
      ({ message }) => message.includes(path) || message.includes('tensor "x"'),
    );
    expect(tensor?.data.length).toBe(tensor?.shape.reduce((size, length) => size * length, 1));
  });
});

test('a damaged settings file is read, or refused without being quoted', () => {
  const sound = '{"language": "en", // 1\n"GROQ_API_KEY": "secret", "MCP_SERVERS": {"a": {"args": [1]}},}';
  return checkOnDisk(fc.oneof(fc.constant('['.repeat(100_000)), mutated(sound)), async (path) => {
    const isClear = (error) => isSetupError(error) && !error.message.includes('secret');
    expect((await refusedClearly(() => readSettingsFile(path), isClear)) ?? {}).toBeTypeOf('object');
  });
});

test('a damaged backup is refused, and nothing lands outside its folder', async () => {
  const [source, parent] = [scratchFolder(), scratchFolder()];
  writeFileSync(join(source, 'beckon-backup.json'), '{"format":1}');
  writeFileSync(join(source, 'beckon.db'), 'SQLite format 3\0');
  const tar = Buffer.concat(await Array.fromAsync(create({ cwd: source, portable: true }, readdirSync(source))));
  await checkOnDisk(
    fc.oneof(
      mutated(gzipSync(tar)),
      mutated(tar.subarray(0, 2048)).map((bytes) => gzipSync(bytes)),
    ),
    async (path) => {
      await expect(unpackBackup(path, mkdtempSync(join(parent, 'into-')), () => {})).rejects.toThrow(SetupError);
    },
  );
  expect(readdirSync(parent).filter((name) => !name.startsWith('into-'))).toEqual([]);
});
