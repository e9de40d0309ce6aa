import { Break, hasWords, type Piece, wordSet } from './piece.ts';

/** A longer sentence is spoken in parts. In the units of `lengthOf`. */
export const MAX_PHRASE_LENGTH = 280;

const MIN_WORDS = 3;
/** Each further word of the first phrase delays the first sound. */
const OPENING_WORDS = 5;
/** A clause this short that is already written is said whole, by a voice that loses no time over it. */
const WHOLE_CLAUSE_WORDS = 14;

const LINKS = `a an the and but or so because if when while that which who where how what to of in on at for with from by
  about into over after before as than is are was were will would can could should has have had
  der das dem ein eine einen und oder aber weil wenn dass mit von für auf im zum zur bei nach ist sind
  el la los las un una y o pero porque si cuando que de del en con por para al es`;
/** A speaker may draw breath before these… */
const STARTS_GROUP = wordSet(LINKS);
/** …and never after these. */
const LEANS_FORWARD =
  wordSet(`${LINKS} i you we he she they my your our his her their its this these those be been am do
  does did not no very really quite just some any more most i'm i'll i've i'd it's that's there's you're we're let's`);

const wordOf = (piece?: Piece): string =>
  (piece?.said ?? '')
    .toLowerCase()
    .replace('’', "'")
    .replace(/[^\p{L}']/gu, '');

/** About how long a text takes to say, in letters: a digit stands for a whole word. */
export const lengthOf = (said: string): number => said.length + 5 * (said.match(/[\d$€£%°]/g)?.length ?? 0);

export interface Pressure {
  /** The longest phrase that can be made before playback runs dry, or `opening` when nothing has been said. */
  room: number | 'opening';
  /** `paused`: the model has gone quiet. `ended`: no more text will come, or none for a while. */
  input: 'flowing' | 'paused' | 'ended';
  streams?: boolean;
}

/** How many of the waiting pieces to speak now; 0 to wait for more. */
export function choosePhrase(pieces: readonly Piece[], { room, input, streams }: Pressure): number {
  const opening = room === 'opening';
  const clause = pieces
    .slice(0, WHOLE_CLAUSE_WORDS)
    .findIndex(({ after, said }) => after >= Break.clause && hasWords(said));
  if (opening && streams && clause >= 0) return clause + 1;
  let best = { count: 0, quality: 0 };
  let words = 0;
  let length = 0;
  let full = false;
  for (const [index, piece] of pieces.entries()) {
    const next = pieces[index + 1];
    length += lengthOf(piece.said);
    if (hasWords(piece.said)) words++;
    if (!words && length <= MAX_PHRASE_LENGTH) continue;
    // A last word alone sounds broken off, so it stays with the words before it.
    const closes = piece.after >= Break.clause && best.count === index && best.quality < 4;
    if (full && best.quality > 1 && !closes) return best.count;
    if (!opening && length > room) {
      if (best.quality > 1 && !closes) return best.count;
      full = true;
    }
    if (piece.after === Break.sentence || (piece.after === Break.clause && (opening || full))) return index + 1;
    if (length > MAX_PHRASE_LENGTH) return best.count || index + 1;
    if (piece.after === Break.none) continue;
    const natural = STARTS_GROUP.has(wordOf(next)) ? 3 : 2;
    const weak = words < MIN_WORDS || LEANS_FORWARD.has(wordOf(piece));
    const quality = piece.after === Break.clause ? 4 : weak ? 1 : natural;
    // A better place early on is not worth leaving too little audio to cover the next phrase.
    if (quality >= best.quality || (quality > 1 && best.count * 2 <= index)) best = { count: index + 1, quality };
    if (opening && (quality === 3 || words >= OPENING_WORDS)) full = true;
  }
  if (input === 'ended') return pieces.length;
  if (full && best.quality > 1) return best.count;
  if (input === 'paused' && (opening || length >= room)) return pieces.findLastIndex(({ after }) => after) + 1;
  return 0;
}
