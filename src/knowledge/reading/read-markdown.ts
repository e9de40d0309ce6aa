import { Lexer, type Token, type Tokens } from 'marked';
import type { Block } from '../../net/blocks.ts';
import { tableBlocks } from '../../net/table-blocks.ts';
import type { Contents } from './formats.ts';
import { splitText } from './split-text.ts';

/** The lexer's patterns run out of stack on a much longer stretch without a blank line. */
const MAX_STRETCH_CHARACTERS = 2_000_000;
/** A line this long has not been wrapped, so if it ends a sentence it ends a paragraph. */
const UNWRAPPED_CHARACTERS = 300;

const FRONT_MATTER = /^\s*---[ \t]*\n((?:[\w-]+:.*\n)(?:.*\n){0,100}?)---[ \t]*(?:\n|$)/;

const cellsOf = (row: Tokens.TableCell[]): string[] => row.map(({ text }) => text);

function blocksOf(token: Token): Block[] {
  if (token.type === 'heading') return [{ kind: 'heading', level: token.depth, text: token.text.replace(/\s+/g, ' ') }];
  if (token.type === 'table') {
    const header = cellsOf(token.header);
    return tableBlocks([header, ...token.rows.map(cellsOf)], header.some(Boolean) ? 1 : 0);
  }
  if (token.type === 'hr') return [];
  const paragraphs = [''];
  for (const line of token.raw.split('\n').map((raw) => raw.trimEnd())) {
    paragraphs[paragraphs.length - 1] += `${line}\n`;
    if (line.length > UNWRAPPED_CHARACTERS && /[.!?…。"”»)]/.test(line.slice(-1))) paragraphs.push('');
  }
  return paragraphs.flatMap((text) => (text.trim() ? { kind: 'text', text: text.trim() } : []));
}

/**
 * Finds headings and tables, and keeps all else as it was written. In real Markdown, unlike plain text, comments and
 * front matter are not for readers, and a block of HTML is read as HTML.
 */
export async function readMarkdown(source: string, plain: boolean): Promise<Contents> {
  const front = plain ? null : source.match(FRONT_MATTER);
  const stretches = source
    .slice(front?.[0].length)
    .split('\n\n')
    .flatMap((text) => (text.length > MAX_STRETCH_CHARACTERS ? splitText(text, MAX_STRETCH_CHARACTERS) : text));
  const tokens = new Lexer({ gfm: true }).blockTokens(stretches.join('\n\n'));
  const html = !plain && tokens.some(({ type }) => type === 'html') && (await import('../../net/read-html.ts'));
  const blocks = tokens.flatMap((token) => {
    if (html && token.type === 'html') return html.readHtml(token.raw).blocks;
    if (plain || token.type === 'code') return blocksOf(token);
    return blocksOf({ ...token, raw: token.raw.replace(/<!--.*?(-->|$)/gs, '') });
  });
  const title = front?.[1]?.match(/^title:\s*(["']?)(.+?)\1\s*$/m)?.[2];
  return { blocks, title: title ?? (blocks[0]?.kind === 'heading' ? blocks[0].text : undefined) };
}
