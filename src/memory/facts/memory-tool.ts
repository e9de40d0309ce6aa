import { z } from 'zod';
import { defineTool, type Tool } from '../../agent/tool.ts';
import { category, MAX_FACT_CHARACTERS } from '../../protocol/facts.ts';
import { readPrompt } from '../../settings/read-prompt.ts';
import { clausesOf } from './clauses-of.ts';
import type { FactFinder } from './fact-finder.ts';
import { bulleted } from './fact-notes.ts';
import type { Facts } from './facts.ts';
import { plainLesson } from './plain-lesson.ts';
import type { Turn } from './turn-of.ts';
import { isGrounded, looksForeign, soundsLikeCorrection } from './wording.ts';

/** Models send `null` or an empty text for what they mean to leave out. */
const text = z.string().trim().max(MAX_FACT_CHARACTERS).nullish();
const input = z.object({
  action: z.enum(['add', 'replace', 'remove']),
  fact: text.describe('One short sentence that stands alone. For add and replace.'),
  old_text: text.describe('Words from the saved fact. For replace and remove.'),
  category: category.optional().catch(undefined),
});
type Args = z.output<typeof input>;

const MAX_LISTED = 5;

/**
 * A very small model calls "add" for anything that sounds like memory, a request to forget included, and garbles or
 * invents the fact. So the owner's own words decide, and an "add" that they do not bear out is left with no fact.
 */
function asOwnerPutIt(args: Args, said: string): Args {
  if (args.action !== 'add') return args;
  const lessons = clausesOf(said).flatMap((clause) => plainLesson(clause) ?? []);
  const lesson = lessons.find((one) => 'fact' in one && isGrounded(args.fact ?? '', one.fact, 0.5)) ?? lessons[0];
  if (lesson) return 'fact' in lesson ? { ...args, ...lesson } : { action: 'remove', old_text: lesson.forget };
  const asked = !said.trim().endsWith('?') && (looksForeign(said) || /\b(?:note|save|memori[sz]e)\b/i.test(said));
  return asked && isGrounded(args.fact ?? '', said, 1) ? args : { action: 'add' };
}

/** Makes `manage_memory` for one turn, in which the owner has `said` this. */
export function memoryTool(facts: Facts, finder: FactFinder): (turn: Turn) => Tool {
  async function save({ fact, category }: Args, said: string): Promise<string> {
    if (!fact) return 'Nothing was changed in my memory, because I was given no fact.';
    await facts.edit((editor) => editor.learn({ fact, category }, soundsLikeCorrection(said)));
    return "Okay, I'll remember that.";
  }

  async function run(args: Args, said: string): Promise<string> {
    const { action, fact, category } = args;
    const phrase = args.old_text || (action === 'remove' && fact);
    if (action === 'add' || (action === 'replace' && !(fact && phrase))) return save(args, said);
    if (!phrase) return 'Nothing was changed. Give words from the saved fact as old_text.';

    const [match, ...others] = await finder.meantBy(phrase);
    if (match && others.length) {
      const listed = bulleted([match, ...others].slice(0, MAX_LISTED));
      return `Nothing was changed, because several facts match. Ask which one is meant:\n${listed}`;
    }
    const changed = await facts.edit(async (editor) => {
      await editor.dismiss(phrase);
      const old = match && (await editor.get(match.id));
      if (old) await (fact && action === 'replace' ? editor.replace(old, { fact, category }) : editor.remove(old));
      return old !== undefined;
    });
    if (changed) return action === 'replace' ? "Okay, I've corrected that." : "Okay, I've forgotten that.";

    const closest = await finder.near(phrase, MAX_LISTED);
    const hint = closest.length ? ` The closest saved facts are:\n${bulleted(closest)}` : '';
    return `${action === 'replace' ? await save(args, said) : 'Nothing was removed.'} No saved fact matches old_text.${hint}`;
  }

  const tool = defineTool({
    name: 'manage_memory',
    description: readPrompt('facts/tool'),
    access: 'change_memory',
    input,
    intent: ({ action, fact, old_text }) =>
      action === 'remove' ? `forget "${old_text || fact}"` : `remember "${fact}"`,
    run: (args) => run(args, ''),
  }) as Tool<Args>;

  return ({ said, embedded }) =>
    ({
      ...tool,
      parse: (args) => (embedded ? asOwnerPutIt(tool.parse(args), said) : tool.parse(args)),
      run: (args) => run(args, said),
    }) satisfies Tool<Args>;
}
