import { ExitError } from '../exit-error.ts';

/** All of a stream. It stops reading as soon as there is too much. */
export async function readBytes(source: AsyncIterable<Buffer>, mostBytes: number): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const piece of source) {
    length += piece.length;
    if (length > mostBytes) throw new ExitError('failed', `The input is over the limit of ${mostBytes} bytes.`);
    pieces.push(piece);
  }
  return Buffer.concat(pieces);
}

const readText = async (): Promise<string> => new TextDecoder().decode(await readBytes(process.stdin, 1024 * 1024));

/** The words as one text. Standard input stands in for a `-` among them, or for all of them when it is a pipe. */
export async function textOf(words: string[]): Promise<string> {
  const given = words.length === 0 && !process.stdin.isTTY ? ['-'] : words;
  const piped = given.includes('-') ? await readText() : '';
  const text = given
    .map((word) => (word === '-' ? `\n\n${piped}` : word))
    .join(' ')
    .trim();
  if (!text) throw new ExitError('usage', 'Give the text as an argument, or pipe it in.');
  return text;
}

/** One line from the person at the terminal. With `hidden`, what they type is not shown. */
export async function prompt(question: string, hidden = false): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({
    input: process.stdin,
    output: hidden ? undefined : process.stderr,
    terminal: true,
  });
  terminal.once('SIGINT', () => process.emit('SIGINT'));
  if (hidden) process.stderr.write(question);
  // Ctrl-D rejects, and counts as an empty line.
  const answer = await terminal.question(question).catch(() => '');
  terminal.close();
  if (hidden) process.stderr.write('\n');
  return answer.trim();
}

/** A value that should stay out of the shell's history: typed unseen, or piped in. */
export const readValue = async (name: string, secret: boolean): Promise<string> =>
  process.stdin.isTTY ? prompt(`${name}: `, secret) : (await readText()).trim();

export const isYes = (answer: string): boolean => /^y(es)?$/i.test(answer.trim());
