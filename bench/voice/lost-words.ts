import { words } from './word-error-rate.ts';

/** Where the words that both share, in order, stand in each. */
function shared(said: string[], heard: string[]): [number, number][] {
  let row: [number, number][][] = Array.from({ length: heard.length + 1 }, () => []);
  for (const [i, word] of said.entries()) {
    const above = row;
    row = [[]];
    for (const [j, other] of heard.entries()) {
      const [diagonal = [], up = [], left = []] = [above[j], above[j + 1], row[j]];
      const best = up.length >= left.length ? up : left;
      row.push(word === other && diagonal.length >= best.length ? [...diagonal, [i, j]] : best);
    }
  }
  return row[heard.length] ?? [];
}

function missing(said: string[], heard: string[]): number[] {
  const anchors: [number, number][] = [[-1, -1], ...shared(said, heard), [said.length, heard.length]];
  return anchors.slice(1).flatMap(([toSaid, toHeard], index) => {
    const [fromSaid, fromHeard] = anchors[index] as [number, number];
    const [spoken, written] = [toSaid - fromSaid - 1, toHeard - fromHeard - 1];
    const atEdge = fromSaid < 0 || toSaid === said.length;
    const isLost = written === 0 ? atEdge || spoken >= 2 : spoken - written >= 3;
    return isLost ? Array.from({ length: spoken - written }, (_, i) => fromSaid + 1 + i) : [];
  });
}

/**
 * Words that were left out, as opposed to misheard: any at either end, two or more in a row elsewhere, or a stretch
 * that came out three words shorter. Those that the `reference` transcript of the whole clip also lacks do not count.
 */
export function lostWords(said: string, heard: string, reference = said): string[] {
  const spoken = words(said);
  const inaudible = missing(spoken, words(reference));
  const lost = missing(spoken, words(heard)).filter((index) => !inaudible.includes(index));
  return spoken.filter((_, index) => lost.includes(index));
}
