import * as fc from 'fast-check';

/** How many cases each property tries. `BECKON_FUZZ_RUNS` raises it for a longer search. */
export const RUNS = { numRuns: Number(process.env.BECKON_FUZZ_RUNS ?? 100) };

const NUMBERS = ['', '0', '-1', '1.5', '99', '1048576', '4294967296', '1e400', 'NaN', '9'.repeat(30)];
const BYTES = ['\0', '\0\0\0\0', '\xff\xff\xff\xff', '\xff\xff\xff\x7f', '\n', '"', '<', '{', '[', ',', 'null', '[]'];

/** A sound file with up to four things wrong: a stretch cut, repeated or overwritten, or a number changed. */
export function mutated(sample) {
  const edit = fc.tuple(fc.constantFrom('cut', 'repeat', 'write', 'number'), fc.nat(), fc.nat(40), fc.nat());
  return fc.array(edit, { minLength: 1, maxLength: 4 }).map((edits) => {
    let text = Buffer.from(sample).toString('latin1');
    for (const [kind, place, length, choice] of edits) {
      const at = place % (text.length + 1);
      const [before, after, bytes] = [text.slice(0, at), text.slice(at), BYTES[choice % BYTES.length]];
      if (kind === 'cut') text = before + after.slice(length || after.length);
      else if (kind === 'repeat') text = before + after.slice(0, length).repeat(choice % 50) + after;
      else if (kind === 'write') text = before + bytes + after.slice(bytes.length);
      else text = before + after.replace(/\d+/, NUMBERS[choice % NUMBERS.length]);
    }
    return Buffer.from(text, 'latin1');
  });
}

/** Resolves to what `work` gives, or to nothing if it fails with an error that `isClear`. */
export async function refusedClearly(work, isClear) {
  try {
    return await work();
  } catch (error) {
    if (!isClear(error)) throw error;
  }
}
