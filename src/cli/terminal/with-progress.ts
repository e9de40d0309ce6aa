import type { Activity } from '../../models/store/activity.ts';
import { createProgressLine } from './progress-line.ts';

const REDRAW_MS = 200;

/** Shows on standard error what `activity` reports until `work` is over. Quick work shows nothing. */
export async function withProgress<Result>(
  activity: () => Activity | undefined,
  work: Promise<Result>,
): Promise<Result> {
  const line = createProgressLine(process.stderr);
  const redraw = setInterval(() => {
    const now = activity();
    // A log has no use for a step that only says "wait".
    if (now && (process.stderr.isTTY || !now.indeterminate)) line.show(now);
  }, REDRAW_MS);
  try {
    return await work;
  } finally {
    clearInterval(redraw);
    line.clear();
  }
}
