import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';

type Piece = [text: string, score: number];

/** The start, padding, end and unknown tokens lead the vocabulary. */
const SPECIAL_TOKENS = 4;
const LONGEST_PIECE = 16;

/**
 * Gives the ids of a text's tokens. The library's index of all 250,000 pieces would take some 200 MB, so each text gets
 * a tokenizer that knows only the pieces that occur in it, which splits it the same way.
 */
export function loadTokenizer(path: string): (text: string) => number[] {
  const description = JSON.parse(readFileSync(path, 'utf8'));
  const vocabulary: Piece[] = description.model.vocab.splice(0);
  const special = vocabulary.slice(0, SPECIAL_TOKENS);
  const scores = new Float32Array(vocabulary.length);
  const ids = new Map<string, number>();
  for (const [id, [piece, score]] of vocabulary.splice(0).entries()) {
    ids.set(piece, id);
    scores[id] = score;
  }
  const knowing = (pieces: Iterable<Piece>): Tokenizer =>
    new Tokenizer({ ...description, model: { ...description.model, vocab: [...special, ...pieces] } }, {});

  return (text) => {
    const plain = text
      .normalize('NFKC')
      .replace(/[\s\p{C}]+/gu, ' ')
      .trim();
    const pieces = new Map<string, number>();
    for (const word of plain.split(' ').map((letters) => `▁${letters}`)) {
      for (let start = 0; start < word.length; start++) {
        for (let end = Math.min(word.length, start + LONGEST_PIECE); end > start; end--) {
          const piece = word.slice(start, end);
          const id = ids.get(piece) ?? 0;
          if (id >= SPECIAL_TOKENS) pieces.set(piece, scores[id] as number);
        }
      }
    }
    const { tokens } = knowing(pieces).encode(plain);
    return tokens.map((token: string) => ids.get(token) ?? description.model.unk_id);
  };
}
