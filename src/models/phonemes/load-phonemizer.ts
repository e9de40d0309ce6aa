import { createRequire } from 'node:module';
import { join } from 'node:path';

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

/**
 * Loads eSpeak NG from `store.engine('phonemizer')`. It is under the GPL, so only child processes load it.
 * The function gives IPA with stress marks and punctuation, in parts that a model can take. Words in other scripts,
 * which eSpeak would spell letter by letter, are left out.
 */
export function loadPhonemizer(engineFolder: string, accent: string): (text: string) => Promise<string[]> {
  const espeak: { phonemize(text: string, accent: string): Promise<string[]> } = createRequire(
    join(engineFolder, 'package.json'),
  )('phonemizer');

  return async (text) => {
    const latin = text.normalize('NFKC').replace(FOREIGN, ' ').replace(HUM, 'hmm');
    const clauses: string[] = [];
    // eSpeak drops punctuation, which the voices need for their intonation.
    for (const [, words = '', mark = ''] of latin.matchAll(CLAUSE)) {
      if (!/[\p{L}\p{N}]/u.test(words)) continue;
      const phonemes = (await espeak.phonemize(words, accent)).join(' ');
      clauses.push(phonemes.replace(/\([a-z-]+\)/g, '') + mark);
    }
    return (clauses.join(' ').match(PART) ?? []).map((part) => part.trim());
  };
}
