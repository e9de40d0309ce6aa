import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until there is an answer. */
export async function until<Found>(
  what: string,
  find: () => Promise<Found | undefined | false> | Found | undefined | false,
): Promise<Found> {
  for (const giveUpAt = Date.now() + 20_000; Date.now() < giveUpAt; await sleep(10)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}
