import { z } from 'zod';
import { defineTool, type Tool } from '../../agent/tool.ts';
import { mayAccess } from '../../agent/tool-gate.ts';
import type { Toolbox } from '../../agent/toolbox.ts';
import { oneLine } from '../one-line.ts';
import { readPage } from './read-page.ts';
import { type SearchParts, searchWeb } from './search-web.ts';

/** A part must reach the model whole, so that the next one begins where it ends. */
const partBytes = (contextTokens: number): number => Math.floor(Math.min(10_000, contextTokens / 2));

const address = z
  .string()
  .trim()
  .overwrite((text) => (/^[a-z][\w+.-]*:(?!\d)/i.test(text) ? text : `https://${text}`))
  .refine((text) => text.length <= 4000 && /^https?:/i.test(text) && URL.canParse(text), 'must be a web address');

export function webTools(parts: SearchParts): Toolbox {
  const search = defineTool({
    name: 'web_search',
    description: 'Searches the web.',
    access: 'outward',
    untrusted: true,
    input: z.object({
      query: z
        .string()
        .trim()
        .refine(({ length }) => length > 0 && length < 500, 'must be a few words'),
    }),
    intent: ({ query }) => `search the web for "${oneLine(query, 150)}"`,
    async run({ query }, { scope }) {
      const { engine, lines } = await searchWeb(parts, query).catch((error) => {
        // The real error may name the host of the owner's SearXNG.
        throw mayAccess(scope, { access: 'private' }) ? error : new Error('The web cannot be searched right now.');
      });
      return lines.length ? [`Results from ${engine}:`, ...lines].join('\n') : 'The search found nothing.';
    },
  });

  const readerFor = (room: number): Tool =>
    defineTool({
      name: 'read_page',
      description: 'Reads a web page.',
      access: 'outward',
      untrusted: true,
      input: z.object({ url: address, start: z.number().min(0).optional() }),
      intent: ({ url }) => `read a page on ${new URL(url).hostname.replace(/^www\./, '')}`,
      async run({ url: asked, start = 0 }) {
        const { title, text, url } = await readPage(parts.http, asked);
        const end = start + new TextEncoder().encodeInto(text.slice(start), new Uint8Array(partBytes(room))).read;
        const more = end < text.length ? `\n[There is more: call again with start ${end}.]` : '';
        const part = text.slice(start, end).toWellFormed() || 'The page ends before that.';
        return `${oneLine(title, 100)} (${oneLine(url, 200)})\n${part}${more}`.trim();
      },
    });

  const readers = new Map<number, Tool>();
  return {
    tools: ({ contextTokens }) => {
      const read = readers.get(contextTokens) ?? readerFor(contextTokens);
      readers.set(contextTokens, read);
      return [search, read];
    },
  };
}
