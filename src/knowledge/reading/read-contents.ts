import { stripVTControlCharacters } from 'node:util';
import { decodeText } from '../../net/decode-text.ts';
import { type Contents, FORMATS_ADVICE, type Format } from './formats.ts';
import { Unreadable } from './unreadable.ts';

export interface Source {
  /** What its name or content type says. Its first bytes overrule that. */
  format: Format;
  charset?: string;
  /** Set for what came from the web. */
  url?: string;
}

async function readOffice(bytes: Buffer): Promise<Contents> {
  const zip = (await import('./open-zip.ts')).openZip(bytes);
  if (zip.names.includes('xl/workbook.xml')) return (await import('./read-xlsx.ts')).readXlsx(zip);
  if (zip.names.some((name) => name.startsWith('word/'))) return (await import('./read-docx.ts')).readDocx(bytes);
  throw new Unreadable(`This is an archive of another kind. ${FORMATS_ADVICE}`);
}

function textOf(bytes: Buffer, { format, charset, url }: Source): string {
  let text: string;
  try {
    // A web page's owner may be someone else, so it gets a browser's leniency.
    text = decodeText(bytes, { charset, html: format === 'html', fatal: !url });
  } catch {
    throw new Unreadable(
      'It is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8"), or upload it with an "encoding" field such as windows-1252 or windows-1251.',
    );
  }
  if (text.slice(0, 4096).split('\0').length > 4) {
    throw new Unreadable('It holds binary data, or UTF-16 with no mark. Save it as UTF-8 text.');
  }
  return stripVTControlCharacters(text)
    .replace(/\r{1,2}\n|\r/g, '\n')
    .replace(/(?![\t\n\f])[\p{Cc}\ufeff]/gu, '');
}

/** Reads any supported format. It holds the thread, and a bad file can make it throw anything. */
export async function readContents(bytes: Buffer, source: Source): Promise<Contents> {
  const { format, url } = source;
  if (format === 'xml') return (await import('./read-sitemap.ts')).readSitemap(bytes);
  const start = bytes.toString('latin1', 0, 1024);
  if (start.startsWith('PK\x03\x04')) return readOffice(bytes);
  if (start.startsWith('%PDF-') || (format === 'pdf' && start.includes('%PDF-'))) {
    return (await import('./read-pdf.ts')).readPdf(bytes);
  }
  if (start.startsWith('\xd0\xcf\x11\xe0') || start.startsWith('{\\rtf')) {
    throw new Unreadable('It is in an old Office format or has a password. Save it as DOCX or XLSX, without one.');
  }
  if (format === 'pdf' || format === 'docx' || format === 'xlsx') {
    throw new Unreadable(`It is named as ${format.toUpperCase()}, but is damaged or of another kind.`);
  }

  const text = textOf(bytes, source);
  if (format === 'csv') return (await import('./read-csv.ts')).readCsv(text);
  if (format !== 'html') return (await import('./read-markdown.ts')).readMarkdown(text, format === 'text');
  const { title, blocks, links, robots } = (await import('../../net/read-html.ts')).readHtml(text, url);
  const forbids = (directive: string): boolean => robots.includes(directive) || robots.includes('none');
  return {
    title,
    blocks,
    links: forbids('nofollow') ? [] : links.map((link) => link.url),
    noindex: forbids('noindex'),
  };
}
