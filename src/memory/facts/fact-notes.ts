import { mayAccess } from '../../agent/tool-gate.ts';
import type { Instruction, Occasion } from '../../agent/toolbox.ts';
import { readPrompt } from '../../settings/read-prompt.ts';
import type { Settings } from '../../settings/settings.ts';
import type { FactFinder, Known } from './fact-finder.ts';
import { turnOf } from './turn-of.ts';
import { shareIn } from './wording.ts';

const MAX_TOKENS = 3000;
const MAX_REMINDERS = 3;
const ASKS_ABOUT_SELF = /^(?:what|where|who|when|which|how|do|does|am|is|are)\b.{0,100}\b(?:I|my)\b/i;

export const bulleted = (facts: Known[]): string =>
  facts.map(({ fact }) => `- ${fact.replace(/\s+/g, ' ')}`).join('\n');

/** The owner's facts for a prompt: a part that is the same from turn to turn and, if need be, one that is not. */
export function factNotes(finder: FactFinder, settings: Settings): (occasion: Occasion) => Promise<Instruction[]> {
  const [known, relevantHeading, reminder] = ['standing', 'relevant', 'reminder'].map((name) =>
    readPrompt(`facts/${name}`),
  );
  const under = (heading: string | undefined, facts: Known[]): string =>
    facts.length ? `${heading}\n${bulleted(facts)}` : '';

  /** A very small model overlooks its system prompt, but uses what stands just before the question. */
  async function reminders(question: string): Promise<string> {
    const closest = await finder.near(question, MAX_REMINDERS);
    const best = Math.max(...closest.map(({ fact }) => shareIn(question, fact)));
    return under(reminder, best > 0 ? closest.filter(({ fact }) => shareIn(question, fact) === best) : []);
  }

  return async (occasion) => {
    if (!mayAccess(occasion.scope, { access: 'private' })) return [];
    const { said, embedded } = turnOf(occasion, settings);
    const { standing, relevant } = await finder.forPrompt(said, Math.min(MAX_TOKENS, occasion.contextTokens / 8));
    const reminded = embedded && ASKS_ABOUT_SELF.test(said) ? await reminders(said) : '';
    return [
      { access: 'private', text: under(known, standing) },
      { access: 'private', text: reminded || under(relevantHeading, relevant), perTurn: true },
    ];
  };
}
