import { claimHome } from '../db/claim-home.ts';
import { SetupError } from '../protocol/setup-error.ts';

/** Keeps servers out of a home until the returned function is called, and fails if one is in it. */
export function claimStopped(home: string): () => void {
  try {
    return claimHome(home);
  } catch (error) {
    throw error instanceof SetupError
      ? new SetupError(`Beckon is running with the home ${home}. Stop it first.`)
      : error;
  }
}
