import type { Element } from 'domhandler';
import { DomUtils } from 'htmlparser2';
import { parse } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';
import { type Block, blocksToMarkdown } from './blocks.ts';
import { htmlBlocks } from './html-blocks.ts';

export interface PageText {
  /** Empty if the page has neither a title nor a heading. */
  title: string;
  /** Markdown-like: `#` headings, paragraphs, lists, and table rows with their column names. The main content is first. */
  text: string;
  /** The same text in pieces. */
  blocks: Block[];
  /** Each web address that it links to, once, absolute and without its fragment. */
  links: { url: string; text: string }[];
  /** The directives of its robots meta tag, such as `noindex`. */
  robots: string[];
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** `url` is the page's own address, for its relative links. */
export function readHtml(html: string, url?: string): PageText {
  const page = parse(html, { treeAdapter: adapter });
  const elements = DomUtils.findAll(() => true, page.children);
  const named = (wanted: string): typeof elements => elements.filter(({ name }) => name === wanted);

  const base = URL.parse(named('base')[0]?.attribs.href ?? '', url)?.href ?? url;
  const links = new Map<string, string>();
  for (const anchor of named('a')) {
    const target = anchor.attribs.href === undefined ? null : URL.parse(anchor.attribs.href, base);
    if (!target || !/^https?:$/.test(target.protocol)) continue;
    target.hash = '';
    if (!links.get(target.href)) links.set(target.href, oneLine(DomUtils.textContent(anchor)).slice(0, 200));
  }

  const main = elements.find(({ name, attribs }) => name === 'main' || attribs.role === 'main');
  const apart = main ?? named('footer').findLast(({ parent }) => /^(body|div)$/.test((parent as Element).name));
  if (apart) DomUtils.removeElement(apart);
  const [inside, outside] = [htmlBlocks(apart ? [apart] : []), htmlBlocks(page.children)];
  // A footer often holds the only mention of an address or opening hours. It is not part of the last section.
  const [content, around] = main ? [inside, outside] : [outside, inside];
  const divider: Block[] = content.length && around.length ? [{ kind: 'heading', level: 1, text: '' }] : [];
  const blocks = content.concat(divider, around);

  const titleTag = named('title').find(({ parent }) => (parent as Element).name !== 'svg');
  const title = oneLine(DomUtils.textContent(titleTag ?? [])) || blocks.find(({ kind }) => kind === 'heading')?.text;
  return {
    title: title?.slice(0, 300) ?? '',
    text: blocksToMarkdown(blocks),
    blocks,
    links: Array.from(links, ([href, text]) => ({ url: href, text })),
    robots: named('meta')
      .filter(({ attribs }) => attribs.name?.toLowerCase() === 'robots')
      .flatMap(({ attribs }) => attribs.content?.toLowerCase().split(/[\s,]+/) ?? []),
  };
}
