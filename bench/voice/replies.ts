/** First clauses of 1 to 12 words. */
const OPENINGS = [
  'Certainly,',
  'Good question,',
  'From my side,',
  'That sounds quite reasonable,',
  'If I understand you correctly,',
  'Having thought about it a little,',
  'There are several ways to see that,',
  'I had a quick look at your notes,',
  'When you put it to me in those words,',
  'As far as I can tell from what you said,',
  'It depends a great deal on how much time you have,',
  'Most people who try this for the first time find it awkward,',
];

const SENTENCE_ENDS = [
  'I would begin with the simplest part.',
  'the morning is probably your best chance.',
  'a short list should help you decide.',
  'it seems wise to ask a friend.',
  'we can work through the details together.',
];

const FOLLOW_UPS = [
  'After that, take a break and see how the rest of the day looks. Tell me when you would like to continue.',
  'Keep the plan small at first, because it is easier to add things later. Shall I write it down for you?',
  'The weather should stay dry until the evening, so there is plenty of time. I can remind you again after lunch.',
];

/** About 35 words. No first sentence comes twice in 60 turns. */
export function replyFor(turn: number): string {
  // A stride of 7 mixes short and long openings in a brief run too.
  const opening = OPENINGS[(turn * 7) % OPENINGS.length];
  return `${opening} ${SENTENCE_ENDS[turn % SENTENCE_ENDS.length]} ${FOLLOW_UPS[turn % FOLLOW_UPS.length]}`;
}
