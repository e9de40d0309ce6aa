import { setTimeout as sleep } from 'node:timers/promises';

/** Longer than any of Beckon's own time limits. It only catches what would never happen. */
export const PATIENCE_MS = 200_000;

/** Resolves to the first truthy result of `look`. `what` finishes the sentence "It never happened that …". */
export async function until<Found>(
  what: string,
  look: () => Found | Promise<Found>,
  everyMs = 20,
): Promise<Exclude<NonNullable<Found>, false>> {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(everyMs)) {
    const found = await look();
    if (found) return found as Exclude<NonNullable<Found>, false>;
  }
  throw new Error(`It never happened that ${what}.`);
}
