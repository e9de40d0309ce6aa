import type { Category } from '../../protocol/facts.ts';
import { topicOf } from './topic-of.ts';

/** What one clause asks of memory. */
export type PlainLesson = { fact: string; category: Category } | { forget: string };

const LEAD_IN =
  /^(?:(?:hey|hi|oh|ok(?:ay)?|so|well|and|also|no|sorry|actually|correction|by the way|beckon|please|just|(?:can|could|would|will) you|you can|I(?:'d like| want| need) you to)\b[,:]? )+/i;
const REMEMBER =
  /^(?:remember|keep in mind|(?:don't|do not|never) forget)(?: that| this)?[,:]? (?!(?:to|when|what|where|who|how|me)\b)(\S+ .+)/i;
const FORGET =
  /^(?:(?:forget|delete|erase) (?:what|all|everything) (?:I said|I told you|you know) about |forget (?:about |that )?)(?!(?:it|that|this|about it)\W*$)(.+)/i;
const ENDED = /^I(?: no longer|'m no longer| am no longer) (.+)|^I(?: don't| do not|'m not| am not) (.+) any ?more$/i;
/** Words whose meaning is lost outside the chat, or that tie a statement to the moment. */
const PASSING =
  /\b(?:it|that|this|those|these|them|him|her|your?|how|what|when|if|the (?:way|idea|sound)|today|tonight)\b|["“]/i;

const LASTING: [Category, RegExp][] = [
  [
    'identity',
    /^I(?:'m| am) (?:allergic to |(?:an? )?(?:vegan|vegetarian|diabetic|left-handed)$)|^I was born (?:in|on) /,
  ],
  ['preference', /^I (?:really )?(?:love|like|enjoy|prefer|hate|dislike|don't like|can't stand) \S+(?: \S+){0,4}$/],
  ['relationship', /^I(?: have|'ve got) (?:an?|two|three) [\w ]+ (?:called|named) /],
];

function categoryOf(statement: string): Category | undefined {
  const topic = topicOf(statement);
  if (topic?.startsWith('called')) return 'relationship';
  if (topic) return topic.startsWith('one favourit') ? 'preference' : 'identity';
  return PASSING.test(statement) ? undefined : LASTING.find(([, pattern]) => pattern.test(statement))?.[0];
}

/**
 * Reads the commonest ways in English to state, retract or ask to forget a fact, for when the model cannot be relied
 * on. A fact that it returns is in the owner's own words, except that a move becomes where they live.
 */
export function plainLesson(clause: string): PlainLesson | undefined {
  const bare = clause.replace(LEAD_IN, '').replace(/(?:,? (?:please|ok(?:ay)?|thanks))?[.!?,]*$/i, '');
  const asks = clause.endsWith('?');
  if (asks && !/\b(?:can|could|would|will) you (?:please )?(?:forget|remember that)\b/i.test(clause)) return undefined;
  const forget = FORGET.exec(bare)?.[1] ?? ENDED.exec(bare)?.slice(1).join('').replace(/^/, 'I ');
  if (forget) return { forget };

  const told = REMEMBER.exec(bare)?.[1];
  const statement = (told ?? bare).replace(/^./, (first) => first.toUpperCase()).replace(/, not [\w ]+$/, '');
  const category = /^(?:I|My|We)\b/.test(statement) ? categoryOf(statement) : undefined;
  if (!category && !told) return undefined;
  const place = topicOf(statement) === 'move' && / to (.+?)(?: (?:[a-z]+ )?[a-z]+)?$/.exec(statement)?.[1];
  return { fact: `${place ? `I live in ${place}` : statement}.`, category: category ?? 'general' };
}
