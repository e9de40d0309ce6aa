import { gistOf } from './wording.ts';

const SELF =
  "^(?:(?:I|[Ww]e|(?:[Tt]he )?(?:[Uu]ser|[Oo]wner))(?:'ve| have| has)? )?(?:(?:now|just|currently|recently) )?";
const OWN = "^(?:my |(?:the )?(?:user|owner)'s )";
const PLACE = String.raw`\p{Lu}[\p{L}.'-]*(?:,? (?:upon |on |de )?\p{Lu}[\p{L}.'-]*)*`;
const LATELY = String.raw`(?: (?:now|these days|recently|yesterday|today|(?:last|this) \w+))?[.!]?$`;

/** A pattern's first group, if it has one, completes the topic's name. */
const STATED: [topic: string, RegExp][] = [
  ['home', new RegExp(`${SELF}[Ll]ives? in ${PLACE}${LATELY}`, 'u')],
  ['move', new RegExp(`${SELF}[Mm]oved (?:from ${PLACE} )?to ${PLACE}${LATELY}`, 'u')],
  ['name', new RegExp(`(?:${OWN}|^)name(?: is|'s) `, 'i')],
  ['age', /^(?:I'm|I am|(?:(?:the )?(?:user|owner) )?is) (?:now )?\d+ years old/i],
  ['one', new RegExp(`(?:${OWN}|^)(favou?rite [\\w ]+?|birthday|home address) is `, 'i')],
  ['work', new RegExp(`${SELF}[Ww]orks? (?:at|for) `)],
  ['job', new RegExp(`${SELF}[Ww]orks? as `)],
  ['called', new RegExp(`${OWN}([\\w -]+?)(?: is (?:called|named)|'s name is) `, 'i')],
];

const ASKED: [topic: string, RegExp][] = [
  ['home', /^(?:where (?:I|we|they|s?he|(?:the )?(?:user|owner)) lives?|my (?:home|city|town|location))\W*$/i],
  ['name', /^(?:my name|what I(?:'m| am) called)\W*$/i],
  ['age', /^(?:my age|how old I am)\W*$/i],
  ['job', /^(?:my job|what I do)\W*$/i],
];

function firstOf(patterns: [string, RegExp][], text: string): string | undefined {
  for (const [topic, pattern] of patterns) {
    const match = pattern.exec(text.replaceAll('’', "'"));
    if (match) return match[1] ? `${topic} ${gistOf(match[1])}` : topic;
  }
  return undefined;
}

/** What a fact is about, for the few wordings that make this plain. */
export const topicOf = (fact: string): string | undefined => firstOf(STATED, fact);

/** The topic that a phrase such as "where I live" points at. */
export const topicMeant = (phrase: string): string | undefined => firstOf(ASKED, phrase);

/** Whether only one fact on this topic can be true at a time. People can have two jobs, or two sons. */
export const hasOneAnswer = (topic: string): boolean => /^(?:home|name|age|one .*)$/.test(topic);
