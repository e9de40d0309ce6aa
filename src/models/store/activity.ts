export interface Activity {
  stage: string;
  progress: number;
  indeterminate: boolean;
}

/** Says how many bytes of a download are on disk. */
export type ReportProgress = (done: number, total: number) => void;

interface Job {
  verb: string;
  label: string;
  running: boolean;
  done: number;
  total: number;
}

export interface ActivityBoard {
  track<T>(verb: string, label: string, work: (report: ReportProgress) => Promise<T>): Promise<T>;
  summary(): Activity | undefined;
}

/** Finished jobs count until all are done, so that progress does not fall back when one file completes. */
export function createActivityBoard(): ActivityBoard {
  let jobs: Job[] = [];
  return {
    async track(verb, label, work) {
      const job: Job = { verb, label, running: true, done: 0, total: 0 };
      jobs.push(job);
      try {
        return await work((done, total) => Object.assign(job, { done, total }));
      } finally {
        job.running = false;
        job.total = job.done;
        if (!jobs.some(({ running }) => running)) jobs = [];
      }
    },
    summary() {
      const running = jobs.filter((job) => job.running);
      const measured = running.find((job) => job.total > 0);
      const lead = measured ?? running.at(-1);
      if (!lead) return undefined;
      const labels = new Set(running.filter((job) => job.verb === lead.verb).map((job) => job.label));
      const stage = `${lead.verb} ${new Intl.ListFormat('en-GB').format(labels)}`;
      if (!measured) return { stage, progress: 0, indeterminate: true };
      const sum = (field: 'done' | 'total'): number => jobs.reduce((bytes, job) => bytes + job[field], 0);
      return { stage, progress: Math.min(1, sum('done') / sum('total')), indeterminate: false };
    },
  };
}
