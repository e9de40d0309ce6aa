import { loadEspeak } from './load-espeak.ts';
import { writesLatin } from './writes-latin.ts';

/** Both models are trained on sentences, and Kokoro takes at most 510 phonemes. */
const MAX_PHONEMES = 400;
const FOREIGN = /[^\p{Script=Latin}\p{Script=Common}\p{Script=Inherited}]+/gu;
const CLAUSE = /(.+?)(?:([.,;:!?…])[.,;:!?…]*(?:\s+|$)|$)/gs;
const PART = new RegExp(
  `.{1,${MAX_PHONEMES}}$|.{1,${MAX_PHONEMES - 1}}(?:[.,;:!?](?= ))|.{1,${MAX_PHONEMES}}(?= )|.{${MAX_PHONEMES}}`,
  'g',
);
/** eSpeak spells out hums that have no vowel. */
const HUM = /\b(?:m+-?hm+|mm+)\b(?<!\d ?mm)/gi;
/** eSpeak reads "Option A is" with the article, unless a hyphen follows the letter. */
const LETTER_A = /(?<=\p{L} )A(?= \p{Ll})/gu;

/** A phoneme without its stress or length, or a mark of palatalisation. */
const SOUND = /ʲ|[^_ ˈˌːʲ]+/g;

/**
 * The function gives IPA with stress marks and punctuation, in parts that a model can take. `respelled` names phonemes
 * that the model knows by another symbol.
 */
export async function loadPhonemizer(
  engineFolder: string,
  accent: string,
  respelled: Record<string, string> = {},
): Promise<(text: string) => string[]> {
  const espeak = await loadEspeak(engineFolder, accent);
  const isLatin = writesLatin(accent);
  const letterA = accent.startsWith('en') ? 'A-' : 'A';

  return (text) => {
    const plain = text.normalize('NFKC').replace(HUM, 'hmm').replace(LETTER_A, letterA);
    const clauses: string[] = [];
    // eSpeak would spell out words in other scripts, and it drops punctuation, which the voices need for their intonation.
    for (const [, words = '', mark = ''] of (isLatin ? plain.replace(FOREIGN, ' ') : plain).matchAll(CLAUSE)) {
      if (!/[\p{L}\p{N}]/u.test(words)) continue;
      const phonemes = espeak(words)
        .replace(/\([a-z-]+\)|\| /g, '')
        .replace(SOUND, (sound) => respelled[sound] ?? sound);
      clauses.push((/^[¿¡]/.exec(words)?.[0] ?? '') + phonemes.replaceAll('_', '').trim() + mark);
    }
    return (clauses.join(' ').match(PART) ?? []).map((part) => part.trim());
  };
}
