import { type Chunk, chunkBlocks } from './chunk-blocks.ts';
import type { Contents } from './formats.ts';
import { readContents, type Source } from './read-contents.ts';
import { Unreadable } from './unreadable.ts';

export type Outline = Omit<Contents, 'blocks'>;

const MAX_PASSAGES = 200_000;
const MAX_MILLION_CHARACTERS = 60;
const MAX_LINKS = 10_000;
const CHUNKS_A_MESSAGE = 100;

type ReaderMethods = {
  /** Takes the next part of a file. */
  receive(part: Uint8Array): Promise<void>;
  /** Reads the parts received since the last call. Every error's message is fit for the file's owner. */
  read(source: Source): AsyncIterable<Outline | Chunk[]>;
};

function explain(error: Error): never {
  if (error instanceof Unreadable) throw error;
  if (error instanceof RangeError) throw new Unreadable('It is too large or too deeply nested to read.');
  throw new Unreadable(`It is damaged, and could not be read (${String(error.message).slice(0, 200)}).`);
}

export function readerMethods(): ReaderMethods {
  const parts: Uint8Array[] = [];
  return {
    receive: async (part) => void parts.push(part),
    async *read(source) {
      const { blocks, ...outline } = await readContents(Buffer.concat(parts.splice(0)), source).catch(explain);
      const chunks: Chunk[] = [];
      let characters = 0;
      for (const chunk of chunkBlocks(blocks)) {
        characters += chunk.text.length;
        if (chunks.push(chunk) <= MAX_PASSAGES && characters <= MAX_MILLION_CHARACTERS * 1e6) continue;
        throw new Unreadable(
          `It is over the limit of ${MAX_PASSAGES.toLocaleString('en')} passages or ${MAX_MILLION_CHARACTERS} million characters. Split it into smaller files.`,
        );
      }
      yield { ...outline, links: outline.links?.slice(0, MAX_LINKS), sitemaps: outline.sitemaps?.slice(0, MAX_LINKS) };
      for (let at = 0; at < chunks.length; at += CHUNKS_A_MESSAGE) yield chunks.slice(at, at + CHUNKS_A_MESSAGE);
    },
  };
}
