import type { Block } from '../../net/blocks.ts';
import { splitText } from './split-text.ts';

export interface Chunk {
  /** The headings above it on one line, if there are any, and then its own text. */
  text: string;
  /** It stands around a page's main content, as a footer does, and so probably around every page of the site. */
  around: boolean;
}

export const MAX_CHUNK_CHARACTERS = 1500;
/** Shorter paragraphs say too little alone, and are joined. */
const ENOUGH_CHARACTERS = 300;
const MAX_HEADING_CHARACTERS = 200;

const isQuestion = (text: string): boolean => text.length < ENOUGH_CHARACTERS && /[?？؟][*_]*$/.test(text);
const clean = (text: string): string =>
  text
    .replace(/[\u00ad\u200b\0]/g, '')
    .normalize()
    .toWellFormed();

/** A label, a question or the words before a list lead into what follows. A finished paragraph stands alone. */
function belongsWith(before: string, text: string): boolean {
  if (isQuestion(text)) return false;
  if (before.endsWith(':') && /^([-*•]|1[.)]) /.test(text)) return true;
  const leadsIn = !/[.!…。！।]["”»)*_]*$/.test(before.slice(-5));
  return before.length + (leadsIn ? 0 : text.length) < ENOUGH_CHARACTERS;
}

/** Cuts a document into passages. None crosses a heading, and a table's row is one of its own. */
export function* chunkBlocks(blocks: Block[]): Generator<Chunk> {
  let headings: { level: number; text: string; used: boolean }[] = [];
  let pending = '';
  let around = false;

  function* emit(body: string, above = headings): Generator<Chunk> {
    const path = above.map(({ text }) => text).join(' > ');
    for (const piece of splitText(body, MAX_CHUNK_CHARACTERS)) {
      for (const heading of headings) heading.used = true;
      yield { text: path ? `${path}\n${piece}` : piece, around };
    }
  }

  function* flush(): Generator<Chunk> {
    yield* emit(pending);
    pending = '';
  }

  /** A heading with nothing under it, such as "Free delivery this week", is itself the news. */
  function* closeSections(level: number): Generator<Chunk> {
    yield* flush();
    const last = headings.at(-1);
    if (last && !last.used && last.level >= level) yield* emit(last.text, headings.slice(0, -1));
    headings = headings.filter((heading) => heading.level < level);
  }

  for (const block of blocks) {
    const text = clean(block.text);
    if (block.kind === 'heading' && text.length <= MAX_HEADING_CHARACTERS) {
      yield* closeSections(block.level);
      if (text) headings.push({ level: block.level, text, used: false });
      around ||= block.text === '';
    } else if (block.kind === 'row') {
      yield* flush();
      // Each piece of a very long row still says which row it is of.
      const [first = '', ...rest] = splitText(text, MAX_CHUNK_CHARACTERS - MAX_HEADING_CHARACTERS);
      const label = splitText(first.split(' | ', 2).join(' | '), MAX_HEADING_CHARACTERS / 2)[0];
      for (const piece of [first, ...rest.map((more) => `${label} … ${more}`)]) yield* emit(piece);
    } else {
      if (!belongsWith(pending, text)) yield* flush();
      pending = pending ? `${pending}\n${text}` : text;
    }
  }
  yield* closeSections(0);
}
