import { readFileSync } from 'node:fs';

/** Reads `prompts/NAME.txt`, and fills each `{{key}}` in it. */
export function readPrompt(name: string, values: Record<string, string> = {}): string {
  return readFileSync(new URL(`../../prompts/${name}.txt`, import.meta.url), 'utf8')
    .trim()
    .replace(/\{\{(\w+)\}\}/g, (placeholder, key: string) => values[key] ?? placeholder);
}
