import { appendFileSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Usage } from '../measure-usage.ts';
import type { Load } from '../signals/send-signals.ts';
import type { BargeIn } from '../voice/barge-in.ts';
import type { Turn } from '../voice/describe-turn.ts';
import type { Reference } from '../voice/turn-figures.ts';
import type { Setup } from './setups.ts';

interface Kinds {
  run: { startedAt: string; machine: string };
  part: { name: string; ms: number };
  failure: { name: string; message: string };
  reference: { transcripts: Reference };
  turn: Turn & { setup: Setup };
  start: { setup: Setup; round: number; readyMs: number };
  memory: { setup: Setup; soon: Usage; settled: Usage };
  bargeIn: BargeIn;
  wake: { file: string; woke: boolean };
  wakeControl: { woke: boolean };
  signals: Load & { setup: 'beckon' | 'node-red'; round: number; runsPerSecond?: number };
}

export type Save = <Kind extends keyof Kinds>(kind: Kind, result: Kinds[Kind]) => void;
export type Results = { [Kind in keyof Kinds]?: Kinds[Kind][] };

/** Each result is a line of JSON, written at once, so that a crash loses nothing. */
export function saveTo(path: string): Save {
  mkdirSync(dirname(path), { recursive: true });
  return (kind, result) => appendFileSync(path, `${JSON.stringify({ kind, ...result })}\n`);
}

/** Where two files measure the same thing, the later one counts. */
export function readResults(paths: string[]): Results {
  const lines = paths.flatMap((path) => readFileSync(path, 'utf8').split('\n')).filter(Boolean);
  const latest = new Map(
    lines
      .map((line) => JSON.parse(line))
      .map((one) => [[one.kind, one.startedAt, one.name, one.setup, one.file, one.round].join(), one]),
  );
  return Object.groupBy(latest.values(), ({ kind }) => kind);
}

export const ofSetup = <T extends { setup: string }>(results: T[] | undefined, setup: T['setup']): T[] =>
  (results ?? []).filter((result) => result.setup === setup);

/** A failure is saved and shown with the results, and the race goes on. */
export async function attempt(save: Save, name: string, measure: () => Promise<unknown> | undefined): Promise<void> {
  try {
    await measure();
  } catch (error) {
    console.error(`${name} failed:`, error);
    save('failure', { name, message: (error as Error).message });
    process.exitCode = 1;
  }
}
