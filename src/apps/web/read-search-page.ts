import { unescape as percentDecode } from 'node:querystring';
import type { AnyNode, Element } from 'domhandler';
import { DomUtils, parseDocument } from 'htmlparser2';

export interface Hit {
  title: string;
  url: string;
  snippet: string;
}

const withClass = (pattern: RegExp, within: AnyNode[]): Element[] =>
  DomUtils.findAll(({ attribs }) => attribs.class?.split(/\s+/).some((name) => pattern.test(name)) ?? false, within);

const textOf = (element?: Element | null): string => DomUtils.textContent(element ?? []);

function duckDuckGo(page: AnyNode[]): Hit[] | undefined {
  const hits = withClass(/^result$/, page).flatMap(({ attribs, children }) => {
    const [link] = withClass(/^result__a$/, children);
    const target = link && URL.parse(link.attribs.href ?? '', 'https://duckduckgo.com');
    if (!target || attribs.class?.includes('result--ad')) return [];
    const url = (target.hostname === 'duckduckgo.com' && target.searchParams.get('uddg')) || target.href;
    const snippet = textOf(withClass(/^result__snippet$/, children)[0]);
    return url.startsWith('https://duckduckgo.com/y.js') ? [] : { title: textOf(link), url, snippet };
  });
  return hits.length || withClass(/^(no-results|result--no-result)$/, page).length ? hits : undefined;
}

function yahoo(page: AnyNode[]): Hit[] | undefined {
  const hits = withClass(/Title/, page).flatMap((block) => {
    const link = DomUtils.findOne(({ name }) => name === 'a', block.children);
    const heading = link && DomUtils.findOne(({ name }) => name === 'h3', link.children);
    const address = link?.attribs.href ?? '';
    const url = percentDecode(/\/RU=([^/]+)/.exec(address)?.[1] ?? '') || address;
    if (!heading || url.includes('bing.com/aclick')) return [];
    return { title: textOf(heading), url, snippet: textOf(DomUtils.nextElementSibling(block)) };
  });
  return hits.length ? hits : undefined;
}

/** The results on a search engine's page, without its advertisements. Undefined for any other page, such as a challenge. */
export const readSearchPage = ({
  engine,
  bytes,
}: {
  engine: 'duckDuckGo' | 'yahoo';
  bytes: Uint8Array;
}): Hit[] | undefined => ({ duckDuckGo, yahoo })[engine](parseDocument(new TextDecoder().decode(bytes)).children);
