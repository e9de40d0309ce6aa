import { hash } from 'node:crypto';

export interface Dice {
  /** From `least` up to, but not including, `most`. */
  between(least: number, most: number): number;
  chance(odds: number): boolean;
  pick<Item>(items: readonly Item[]): Item;
  /** Dice of their own, whose throws do not depend on how often these have been thrown. */
  of(name: string): Dice;
}

/** The same seed gives the same throws. */
export function createDice(seed: string): Dice {
  let throws = 0;
  const next = (): number => hash('sha256', `${seed} ${throws++}`, 'buffer').readUInt32BE() / 2 ** 32;
  return {
    between: (least, most) => least + next() * (most - least),
    chance: (odds) => next() < odds,
    pick: <Item>(items: readonly Item[]) => items[Math.floor(next() * items.length)] as Item,
    of: (name) => createDice(`${seed}/${name}`),
  };
}
