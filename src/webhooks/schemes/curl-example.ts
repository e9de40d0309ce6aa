import type { Scheme } from './scheme.ts';

const quoted = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Commands for a POSIX shell that send one signed signal. */
export function curlExample({ shell }: Scheme, url: string, secret: string): string {
  const headers = [...shell.headers, 'Content-Type: application/json'].map((header) => `-H "${header}"`);
  return [
    `SECRET=${quoted(secret)}`,
    `BODY='{"order_id":4417,"status":"delayed"}'`,
    ...shell.lines,
    `curl -sS -X POST ${quoted(url)} ${headers.join(' ')} -d "$BODY"`,
  ].join('\n');
}
