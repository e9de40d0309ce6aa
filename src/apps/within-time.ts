/** Gives `work` a signal that aborts after `limitMs`. Whatever it throws from then on becomes the sentence `late`. */
export async function withinTime<Result>(
  limitMs: number,
  late: string,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), limitMs);
  try {
    return await work(controller.signal);
  } catch (error) {
    throw controller.signal.aborted ? new Error(late) : error;
  } finally {
    clearTimeout(timer);
  }
}
