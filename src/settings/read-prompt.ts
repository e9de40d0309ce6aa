import { readFileSync } from 'node:fs';

const texts = new Map<string, string>();

/** Reads `prompts/NAME.txt`, once, and fills each `{{key}}` in it. */
export function readPrompt(name: string, values: Record<string, string> = {}): string {
  const text = texts.get(name) ?? readFileSync(new URL(`../../prompts/${name}.txt`, import.meta.url), 'utf8').trim();
  texts.set(name, text);
  return text.replace(/\{\{(\w+)\}\}/g, (placeholder, key: string) => values[key] ?? placeholder);
}
