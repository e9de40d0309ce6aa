import { type Spread, spread } from '../spread.ts';
import { inGroups } from './clips.ts';
import type { Timeline, Turn } from './describe-turn.ts';
import { lostWords } from './lost-words.ts';
import { wordErrorRate } from './word-error-rate.ts';

/** Transcripts of the whole clips, by file. */
export type Reference = Record<string, string>;

export const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
export const count = (turns: Turn[], field: keyof Turn): number => turns.filter((turn) => turn[field]).length;
export const longTurns = (turns: Turn[]): Turn[] => inGroups(turns, 'sentences', 'pauses');

/** From one moment of the answered turns to another. By default, from the end of speech to the first sound. */
export function lasted(turns: Turn[], to: keyof Timeline = 'audible', from?: keyof Timeline): Spread {
  const times = turns.map(({ timeline }) => Number(timeline?.[to]) - (from ? Number(timeline?.[from]) : 0));
  return spread(times.filter(Number.isFinite));
}

export const datasetsOf = (turns: Turn[]): string[] => [
  ...new Set(turns.filter(({ group }) => group !== 'noise').map(({ dataset }) => dataset)),
];

/** The word error rate of a dataset's turns or, given a `reference`, of its transcripts of the same clips. */
export function errorsIn(dataset: string, turns: Turn[], reference?: Reference): number {
  const own = turns.filter((turn) => turn.dataset === dataset);
  return wordErrorRate(own.map(({ file, said, heard }) => ({ said, heard: reference?.[file] ?? heard })));
}

export function losses(turns: Turn[], reference: Reference): { file: string; words: string[] }[] {
  return longTurns(turns)
    .map(({ file, said, heard }) => ({ file, words: lostWords(said, heard, reference[file]) }))
    .filter(({ words }) => words.length > 0);
}

/** Calls to the model beyond the one that was answered. */
export function wastedCallsPerTurn(turns: Turn[]): number {
  return (sum(turns.map(({ modelCalls }) => modelCalls)) - count(turns, 'becameTurn')) / turns.length;
}

export function gapsOf(turns: Turn[]): { replies: number; count: number; totalMs: number } {
  const gaps = turns.flatMap(({ gapsMs }) => gapsMs ?? []);
  return { replies: count(turns, 'gapsMs'), count: gaps.length, totalMs: sum(gaps) };
}
