import type { OnProgress } from '../../backup/archive.ts';
import { createProgressLine } from './progress-line.ts';

const REDRAW_MS = 100;

/** Shows a terminal the progress of work that holds the thread, and so must report it itself. A log gets nothing. */
export async function withStages<Result>(work: (progress: OnProgress) => Promise<Result>): Promise<Result> {
  const line = createProgressLine(process.stderr);
  let shown = { stage: '', at: 0 };
  return work((stage, done) => {
    if (!process.stderr.isTTY || (stage === shown.stage && performance.now() - shown.at < REDRAW_MS)) return;
    shown = { stage, at: performance.now() };
    line.show({ stage, progress: done ?? 0, indeterminate: done === undefined });
  }).finally(line.clear);
}
