import type { Expression } from '../../protocol/frames.ts';

type Feeling = Exclude<Expression, 'normal'>;

/** On a tie, the earlier one wins. `acts` count only as stage directions. */
const CUES: Record<Feeling, { emoji: string; acts: string; words: string }> = {
  shy: {
    emoji: '😳|🙈|☺|🫣|🤭',
    acts: 'blush|shy|fidget|looks away',
    words: "blush(?:ing)?|shy|embarrass(?:ed|ing)|flatter(?:ed|ing)|bashful|aw+ shucks|you're too kind",
  },
  scared: {
    emoji: '😨|😰|😱|😧|😬|👻',
    acts: 'shiver|shudder|trembl|gulp|hides|nervous',
    words: 'scared|scary|scares|terrif(?:ied|ying)|frighten(?:ed|ing)|afraid of|creepy|yikes|eek|nervous|worried',
  },
  angry: {
    emoji: '😠|😡|🤬|😤|💢|👿',
    acts: 'growl|glar|scowl|huff|fum|angr',
    words: 'angry|furious|outrage(?:d|ous)|annoy(?:ed|ing)|infuriating|unacceptable|how dare|ugh|grr+|fed up',
  },
  sad: {
    emoji: '😢|😭|😞|😔|😥|🙁|☹|💔|😿|🥺|😟|:-?\\(',
    acts: 'sigh|sob|cries|crying|sniff|frown|pout|sad',
    words:
      'sorry|sad(?:ly)?|unfortunately|heartbr(?:oken|eaking)|condolences|oh no|a shame|a pity|too bad|awful|terrible|lonely|unhappy|disappoint(?:ed|ing)|bad news',
  },
  surprise: {
    emoji: '😮|😲|😯|🤯|🙀|‼|⁉',
    acts: 'gasp|eyes widen|jaw drops|surprise',
    words:
      "wow|whoa|no way|oh my|surpris(?:ed|ing)|unbelievable|astonishing|can't believe|had no idea|\\w+(?=\\?!|!\\?)",
  },
  smile: {
    emoji: '😀|😃|😄|😁|😆|😊|🙂|😉|😍|🥰|😂|🤣|😎|🤗|🥳|🎉|👍|❤|💕|💖|✨|[:;]-?[)D](?!\\w)',
    acts: 'smil|grin|laugh|giggl|chuckl|wink|beam|hug|cheer',
    words:
      'happy|glad|great|wonderful|awesome|fantastic|love(?:ly)?|delight(?:ed|ful)|congrat(?:s|ulations)|yay|(?:ha){2,}|excit(?:ed|ing)|amazing|excellent|perfect|nice|fun|pleasure|welcome|thanks|thank you|hello|hi|hey|good (?:news|morning|evening|job|luck)|well done',
  },
};

const PATTERNS = Object.entries(CUES).map(([feeling, { emoji, acts, words }]) => ({
  feeling: feeling as Feeling,
  shown: new RegExp(`${emoji}|(?<![*\\w])[*_(\\[](?:\\w+ ){0,2}(?:${acts})[\\w ,]{0,60}[*_)\\]]`, 'giu'),
  told: new RegExp(`\\b(?:${words})\\b`, 'gi'),
}));

/** A denial at most three words back, in the same clause. */
const DENIED = /(?:\b(?:not|never|no|nothing|hardly|without|cannot)|n't)(?: (?!but\b|wait\b|believe\b)[\w']+){0,3} $/i;
/** The face is set as the reply begins, so only its start counts. */
const MAX_CHARACTERS = 1000;

/** The face to show with a reply, or with its first phrase. Emoji and stage directions outweigh words. */
export function expressionOf(text: string): Expression {
  const start = text.slice(0, MAX_CHARACTERS).replaceAll('’', "'");
  const weight = (index: number): number => 1 / (1 + index / 200);
  let best: { expression: Expression; score: number } = { expression: 'normal', score: 0 };
  for (const { feeling, shown, told } of PATTERNS) {
    let score = 0;
    for (const { index } of start.matchAll(shown)) score += 3 * weight(index);
    for (const { index } of start.matchAll(told)) {
      // Pleasantries are everywhere, so they give way to any other feeling.
      if (!DENIED.test(start.slice(Math.max(0, index - 60), index)))
        score += weight(index) * (feeling === 'smile' ? 0.6 : 1);
    }
    if (score > best.score) best = { expression: feeling, score };
  }
  return best.expression;
}
