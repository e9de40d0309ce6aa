export { readPrompt } from '../settings/read-prompt.ts';
