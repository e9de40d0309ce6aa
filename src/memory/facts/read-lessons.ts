import { z } from 'zod';
import { parseJson } from '../../agent/providers/parse-json.ts';
import { category, factText } from '../../protocol/facts.ts';
import type { Known } from './fact-finder.ts';
import type { NewFact } from './fact-row.ts';
import { plainLesson } from './plain-lesson.ts';
import type { Unread } from './unlearned.ts';
import { isGrounded, isNegative, looksForeign, shareIn, soundsLikeCorrection } from './wording.ts';

/** A change to memory. With both `learn` and `old` it is a correction. */
export interface Lesson {
  /** The message that it rests on. */
  messageId: number;
  learn?: NewFact;
  correcting?: boolean;
  old?: Known;
  /** Describes what is to be forgotten, which is yet to be looked up. */
  forget?: string;
}

const proposal = z.object({
  said: z.string(),
  fact: factText.max(300).nullish().catch(undefined),
  replaces: z.coerce.number().nullish().catch(undefined),
  category: category.optional().catch(undefined),
});

const MODEL_CONFIDENCE = 0.8;
const RETRACTION =
  /\b(?:forget|delete|remove|erase|any ?more|no longer|wrong|not|never|quit|stopped|sold|left|gave up|broke up|died)\b|n't\b/i;

/** Keeps a proposal only as far as the owner's words bear it out. */
function checked(
  { said, fact, replaces, category }: z.output<typeof proposal>,
  messages: Unread[],
  known: Known[],
): Lesson | undefined {
  const statementsOf = ({ clauses }: Unread): string =>
    clauses.filter((clause) => !/[?？]$/.test(clause) || /\b(?:remember that|forget)\b/i.test(clause)).join(' ');
  const source = messages.findLast((message) => shareIn(said, statementsOf(message)) === 1);
  if (!source) return undefined;
  const words = statementsOf(source);
  const foreign = looksForeign(words);
  const named = known[(replaces ?? 0) - 1];
  if (!fact) return named && (foreign || RETRACTION.test(words)) ? { messageId: source.id, old: named } : undefined;

  const context = messages.map(statementsOf).join(' ');
  if (!shareIn(fact, said) || !isGrounded(fact, context, 0.5) || /^forget\b/i.test(said)) return undefined;
  const correcting = foreign || soundsLikeCorrection(words);
  if (isNegative(fact) && !correcting) return undefined;
  const old = named && (correcting || shareIn(named.fact, fact) >= 0.5) ? named : undefined;
  return { messageId: source.id, learn: { fact, category, confidence: MODEL_CONFIDENCE }, old };
}

function byRules(messages: Unread[]): Lesson[] {
  return messages.flatMap(({ id: messageId, clauses }) =>
    clauses.flatMap((clause): Lesson | Lesson[] => {
      const lesson = plainLesson(clause);
      if (!lesson) return [];
      if ('forget' in lesson) return { messageId, forget: lesson.forget };
      return { messageId, learn: lesson, correcting: soundsLikeCorrection(clauses.join(' ')) };
    }),
  );
}

/**
 * What messages teach, in their order, from the model's reply about them. `known` is the numbered list that it was
 * shown. When nothing in the reply holds up, only what is plainly worded is learned.
 */
export function readLessons(reply: string, messages: Unread[], known: Known[]): Lesson[] {
  if (/^\W*(?:json\s*)?\[\s*\]/.test(reply)) return [];
  const lessons = (reply.match(/\{[^{}]*\}/g) ?? []).flatMap((json) => {
    const { data } = proposal.safeParse(parseJson(json));
    return (data && checked(data, messages, known)) ?? [];
  });
  return lessons.length ? lessons.sort((a, b) => a.messageId - b.messageId) : byRules(messages);
}
