import type { FetchMessageObject, MessageStructureObject as Part } from 'imapflow';
import { offThread } from '../../net/off-thread.ts';
import { readBody } from '../../net/read-body.ts';
import type { htmlTexts } from './html-texts.ts';
import type { Inbox } from './with-inbox.ts';

/** A shorter plain version only says to look at the HTML one. */
const LEAST_PLAIN_BYTES = 100;
const MAX_PARTS = 5;
const HTML_BYTES_PER_CHARACTER = 30;

const readOffThread = offThread<typeof htmlTexts>(new URL('./html-texts', import.meta.url), 'htmlTexts');

export const fileNameOf = (part: Part): string | undefined =>
  part.dispositionParameters?.filename ?? part.parameters?.name;

function textParts(part: Part): Part[] {
  if (part.disposition === 'attachment') return [];
  const children = part.childNodes?.map(textParts).filter(({ length }) => length);
  if (!children) return /^text\/(plain|html)$/.test(part.type) ? [part] : [];
  if (part.type !== 'multipart/alternative') return children.flat();
  const isPlain = ([first]: Part[]): boolean => first?.type === 'text/plain' && (first.size ?? 0) >= LEAST_PLAIN_BYTES;
  return children.find(isPlain) ?? children.at(-1) ?? [];
}

/** The text of each message. It downloads only enough for about `characters`, and never an attachment. */
export async function readBodies(
  { imap, signal }: Inbox,
  messages: FetchMessageObject[],
  characters: number,
): Promise<string[]> {
  const pieces: { uid: number; isHtml: boolean; text: string }[] = [];
  for (const { uid, bodyStructure } of messages) {
    for (const { type, part = '1' } of bodyStructure ? textParts(bodyStructure).slice(0, MAX_PARTS) : []) {
      const isHtml = type === 'text/html';
      const maxBytes = characters * (isHtml ? HTML_BYTES_PER_CHARACTER : 3);
      const { content } = await imap.download(`${uid}`, part, { uid: true, maxBytes });
      const { bytes } = await readBody({ body: content ?? null }, maxBytes);
      pieces.push({ uid, isHtml, text: bytes.toString() });
    }
  }
  const pages = pieces.flatMap(({ isHtml, text }) => (isHtml ? text : []));
  const texts = pages.length ? await readOffThread(pages, signal).catch(() => []) : [];
  for (const piece of pieces) if (piece.isHtml) piece.text = texts.shift() ?? '[This part could not be read.]';
  return messages.map(({ uid }) =>
    pieces.flatMap((piece) => (piece.uid === uid ? piece.text.replaceAll('\r', '').trim() : [])).join('\n\n'),
  );
}
