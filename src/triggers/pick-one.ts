/** The one item that a model means by an id, a whole name or a part of one. Otherwise says what there is. */
export function pickOne<Item extends { id: string }>(
  items: Item[],
  wanted: string,
  nameOf: (item: Item) => string,
): Item {
  const lower = wanted.trim().toLowerCase();
  const exact = items.filter((item) => item.id === wanted || nameOf(item).toLowerCase() === lower);
  const matches = exact.length ? exact : items.filter((item) => lower && nameOf(item).toLowerCase().includes(lower));
  if (matches[0] && matches.length === 1) return matches[0];
  const choices = (matches.length ? matches : items).map((item) => `${nameOf(item)} (${item.id})`).join('; ');
  throw new Error(
    `${matches.length ? 'Several match' : 'Nothing matches'} "${wanted}". There is: ${choices || 'none'}.`,
  );
}
