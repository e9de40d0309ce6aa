import type { Status } from '../protocol/status.ts';

/** How long the latest turns took, from the end of the owner's words to her first sound. */
export interface ReplyTimes {
  add(ms: number): void;
  summary(): Status['reply_ms'];
}

const TURNS_KEPT = 200;

export function createReplyTimes(): ReplyTimes {
  const times: number[] = [];
  return {
    add(ms) {
      if (times.push(Math.round(ms)) > TURNS_KEPT) times.shift();
    },
    summary() {
      const sorted = times.toSorted((a, b) => a - b);
      const at = (share: number): number | null => sorted[Math.floor(sorted.length * share)] ?? null;
      return { median: at(0.5), p95: at(0.95), turns: sorted.length };
    },
  };
}
