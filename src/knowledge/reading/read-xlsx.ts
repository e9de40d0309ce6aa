import { posix } from 'node:path';
import type { Block } from '../../net/blocks.ts';
import { decodeText } from '../../net/decode-text.ts';
import { tableBlocks } from '../../net/table-blocks.ts';
import type { Contents } from './formats.ts';
import type { Zip } from './open-zip.ts';
import { isStringPiece, readSheet } from './read-sheet.ts';
import { BUILT_IN_FORMATS, showNumber } from './show-number.ts';
import { walkXml, type XmlElement } from './walk-xml.ts';

function readStrings(xml: string): string[] {
  const strings: string[] = [];
  let text = '';
  walkXml(xml, (element) => {
    if (isStringPiece(element)) text += element.text;
    if (element.name !== 'si') return;
    strings.push(text);
    text = '';
  });
  return strings;
}

export function readXlsx(zip: Zip): Contents {
  const xmlOf = (path: string): string => decodeText(zip.read(path) ?? new Uint8Array(), {});
  function attributesIn(path: string, name: string, parent: string): XmlElement['attributes'][] {
    const found: XmlElement['attributes'][] = [];
    walkXml(xmlOf(path), (element) => {
      if (element.name === name && element.parent?.name === parent) found.push(element.attributes);
    });
    return found;
  }

  const parts = attributesIn('xl/_rels/workbook.xml.rels', 'Relationship', 'Relationships');
  const pathOf = (wanted: (part: XmlElement['attributes']) => unknown): string =>
    posix.resolve('/xl', parts.find(wanted)?.Target ?? '').slice(1);
  const styles = pathOf(({ Type }) => Type?.endsWith('/styles'));
  const custom = new Map(attributesIn(styles, 'numFmt', 'numFmts').map((one) => [one.numFmtId, one.formatCode]));
  const from1904 = /^(1|true)$/.test(attributesIn('xl/workbook.xml', 'workbookPr', 'workbook')[0]?.date1904 ?? '');
  const book = {
    strings: readStrings(xmlOf(pathOf(({ Type }) => Type?.endsWith('/sharedStrings')))),
    numbers: attributesIn(styles, 'xf', 'cellXfs').map(({ numFmtId = '0' }) =>
      showNumber(custom.get(numFmtId) ?? BUILT_IN_FORMATS[numFmtId] ?? '', from1904),
    ),
  };

  const warnings: string[] = [];
  const blocks = attributesIn('xl/workbook.xml', 'sheet', 'sheets').flatMap((sheet): Block[] => {
    const { name = '', state = 'visible' } = sheet;
    if (state !== 'visible') {
      warnings.push(`The hidden sheet "${name}" was left out.`);
      return [];
    }
    const id = Object.entries(sheet).find(([key]) => key.endsWith(':id'))?.[1];
    const { rows, hiddenColumns, uncalculated } = readSheet(xmlOf(pathOf(({ Id }) => Id === id)), book);
    if (hiddenColumns) warnings.push(`The hidden columns of "${name}" were left out.`);
    if (uncalculated) {
      warnings.push(
        `"${name}" has formulas with no saved result (${uncalculated}). Save it from a spreadsheet program.`,
      );
    }
    const table = tableBlocks(rows);
    return table.length ? [{ kind: 'heading', level: 1, text: name }, ...table] : [];
  });
  return { blocks, warnings };
}
