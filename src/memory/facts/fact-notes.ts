import { readPrompt } from '../../agent/read-prompt.ts';
import { mayAccess } from '../../agent/tool-gate.ts';
import type { Instruction, Occasion } from '../../agent/toolbox.ts';
import type { FactFinder, Known } from './fact-finder.ts';

const MAX_TOKENS = 3000;

export const bulleted = (facts: Known[]): string =>
  facts.map(({ fact }) => `- ${fact.replace(/\s+/g, ' ')}`).join('\n');

/** The owner's facts for a prompt: a part that stays the same from turn to turn and, when there are many, one that does not. */
export function factNotes(finder: FactFinder): (occasion: Occasion) => Promise<Instruction[]> {
  const headings = { standing: readPrompt('facts/standing'), relevant: readPrompt('facts/relevant') };
  const under = (heading: string, facts: Known[]): string => (facts.length ? `${heading}\n${bulleted(facts)}` : '');

  return async ({ scope, messages, contextTokens }) => {
    if (!mayAccess(scope, { access: 'private' })) return [];
    const asked = messages.findLast(({ role }) => role === 'user')?.text ?? '';
    const { standing, relevant } = await finder.forPrompt(asked, Math.min(MAX_TOKENS, contextTokens / 8));
    return [
      { access: 'private', text: under(headings.standing, standing) },
      { access: 'private', text: under(headings.relevant, relevant), perTurn: true },
    ];
  };
}
