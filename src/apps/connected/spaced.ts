/** An identifier as lower-case words: `GMAIL_SEND_EMAIL` or `listEvents`. */
export const spaced = (name: string): string =>
  name
    .replace(/(?<=\p{Ll})\p{Lu}/gu, ' $&')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
    .toLowerCase();
