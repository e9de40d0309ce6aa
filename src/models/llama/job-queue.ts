const RANK = { live: 0, warm: 1, background: 2, chore: 3 };

type Priority = keyof typeof RANK;

/**
 * Runs `work` when its turn comes. Its signal is also aborted when something more urgent arrives; if it then fails,
 * it is called again later, and should carry on from where it was.
 */
type Enqueue = (priority: Priority, signal: AbortSignal, work: (signal: AbortSignal) => Promise<void>) => Promise<void>;

interface Job {
  rank: number;
  attempt(interruption: AbortSignal): Promise<void>;
}

/** One job at a time: the most urgent, and among equals the oldest. */
export function createJobQueue(): Enqueue {
  const jobs = new Set<Job>();
  let running: { rank: number; interruption: AbortController } | undefined;

  async function drain(): Promise<void> {
    while (jobs.size) {
      const job = [...jobs].reduce((best, other) => (other.rank < best.rank ? other : best));
      running = { rank: job.rank, interruption: new AbortController() };
      await job.attempt(running.interruption.signal);
    }
    running = undefined;
  }

  return (priority, signal, work) => {
    const done = Promise.withResolvers<void>();
    const job: Job = {
      rank: RANK[priority],
      async attempt(interruption) {
        try {
          signal.throwIfAborted();
          await work(AbortSignal.any([signal, interruption]));
          done.resolve();
        } catch (error) {
          if (interruption.aborted && !signal.aborted) return;
          done.reject(error);
        }
        jobs.delete(job);
      },
    };
    jobs.add(job);
    if (!running) void drain();
    else if (job.rank < running.rank) running.interruption.abort();
    return done.promise;
  };
}
