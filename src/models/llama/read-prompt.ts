import { readFileSync } from 'node:fs';

/** The paragraphs of a file in `prompts/embedded/`. */
export function readPrompt(name: string): string[] {
  const text = readFileSync(new URL(`../../../prompts/embedded/${name}.txt`, import.meta.url), 'utf8');
  return text.replaceAll('\r', '').trim().split('\n\n');
}
