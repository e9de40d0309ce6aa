import { readPrompt } from '../../settings/read-prompt.ts';

/** The paragraphs of a file in `prompts/embedded/`. */
export const readParagraphs = (name: string): string[] =>
  readPrompt(`embedded/${name}`).replaceAll('\r', '').split('\n\n');
