import { charsetOf, decodeText } from './decode-text.ts';
import { type PageText, readHtml } from './read-html.ts';

export interface PageSource {
  bytes: Uint8Array;
  /** The response's header, for its charset. The bytes are read as HTML whatever it says. */
  contentType: string;
  /** The address after redirects, for relative links. */
  url?: string;
}

/** Holds its thread throughout, so the server calls it through `offThread`. */
export const pageText = ({ bytes, contentType, url }: PageSource): PageText =>
  readHtml(decodeText(bytes, { charset: charsetOf(contentType), html: true }), url);
