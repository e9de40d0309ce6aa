import { wordSet } from './piece.ts';

const ACTS = `sigh laugh chuckl giggl smil grin smirk wink nod shrug blush gasp paus whisper cough sniff sniffl sob yawn groan
  frown pout hug wav hum beam blink gulp shiver shudder trembl scoff snort growl glar stretch clap squeal inhal exhal winc`;
const ACT = new RegExp(`^(${ACTS.split(/\s+/).join('|')})(e|s|es|.?ing|ter)?$`);
const MOVE =
  /^(clears|takes|rolls|raises|tilts|leans|looks|shakes|thinks|thinking|cries|crying|taps|silence|applause)$/;
const MANNER = /^(a|an|soft|deep|long|short|small|little|big|heavy|warm|nervous|gentle|happy|sad|dramatic|\w+ly)$/;
const TONE = /^(softly|gently|quietly|warmly|sadly|shyly|nervously|cheerfully|excitedly|playfully|angrily)$/;

/** After one of these, the marked words are part of the sentence: "when she *smiles*". */
const NEEDS_MORE = wordSet(`
  he she it who that i you we they a an the to is are was were am be been of for and or not my your his her their
  always never just word keep stop`);

/**
 * Tells "*sighs*" and "(laughs softly)" from emphasis and asides. `mark` is the opening character, and `previous` the
 * word before it in the sentence, if any.
 */
export function isStageDirection(inside: string, mark: string, previous: string): boolean {
  if (NEEDS_MORE.has(previous.toLowerCase())) return false;
  const words = inside.toLowerCase().match(/[\p{L}']+/gu) ?? [];
  const head = words.find((word) => !MANNER.test(word));
  if (!head) return !previous && words.some((word) => TONE.test(word));
  if (inside.match(/breath$/) && words.length <= 4) return true;
  if (ACT.test(head)) return words.length <= (mark === '*' ? 12 : 4);
  if (MOVE.test(head) && (mark !== '(' || (!previous && !/\d/.test(inside)))) return true;
  // Role-play puts any verb between asterisks, in the third person, between sentences.
  const thirdPerson =
    /^[a-z]{2,}[^\Wsui]s \w/.test(inside) && !/^(always|perhaps|sometimes|thanks|does|lots)$/.test(head);
  return mark === '*' && !previous && thirdPerson;
}
