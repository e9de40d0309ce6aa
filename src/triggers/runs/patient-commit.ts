import { setTimeout as sleep } from 'node:timers/promises';
import type { Commit } from '../../db/group-commit.ts';
import { StorageUnavailableError } from '../../db/storage-unavailable.ts';
import type { Job } from '../../queue/queue.ts';

const RETRY_MS = 500;

/** A job's commit that waits for the database to come back. Its work must be safe to store twice. */
export const patientCommit =
  ({ commit, signal }: Job): Commit =>
  async (work) => {
    for (;;) {
      try {
        return await commit(work);
      } catch (error) {
        if (!(error instanceof StorageUnavailableError)) throw error;
        await sleep(RETRY_MS, undefined, { signal });
      }
    }
  };
