import { extname } from 'node:path';
import type { Block } from '../../net/blocks.ts';

export type Format = 'text' | 'markdown' | 'html' | 'pdf' | 'docx' | 'csv' | 'xlsx' | 'xml';

/** What each format's reader gives. */
export interface Contents {
  blocks: Block[];
  title?: string;
  /** What was left out. */
  warnings?: string[];
  links?: string[];
  /** The page asks crawlers to leave it out. */
  noindex?: boolean;
  /** Further sitemaps, which a sitemap index lists. */
  sitemaps?: string[];
}

export const FORMATS_ADVICE = 'Beckon reads text, Markdown, HTML, PDF, DOCX, CSV and XLSX files.';

const KNOWN: [Format, extension: RegExp, contentType: RegExp][] = [
  ['markdown', /^\.(md|markdown|mdx)$/, /^text\/(x-)?markdown/],
  ['html', /^\.x?html?$/, /^(text\/html|application\/xhtml)/],
  ['pdf', /^\.pdf$/, /^application\/pdf/],
  ['docx', /^\.doc[xm]$/, /wordprocessingml/],
  ['xlsx', /^\.xls[xm]$/, /spreadsheetml/],
  ['csv', /^\.(csv|tsv|tab)$/, /^text\/(csv|tab-separated)/],
  ['text', /^\.(txt|text|rst|log)$/, /^text\/plain/],
];

export const formatOfName = (name: string): Format | undefined =>
  KNOWN.find(([, extension]) => extension.test(extname(name).toLowerCase()))?.[0];

export const formatOfType = (contentType: string): Format | undefined =>
  KNOWN.find(([, , type]) => type.test(contentType.toLowerCase()))?.[0];
