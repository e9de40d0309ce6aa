import type { Usage } from '../measure-usage.ts';
import { type Spread, spread } from '../spread.ts';
import type { BaselineTurn } from './baseline.ts';
import type { Clip } from './clips.ts';
import type { Timeline, Turn } from './play-turn.ts';
import type { BeckonRun } from './run-beckon.ts';
import { wordErrorRate } from './word-error-rate.ts';

/** From one moment to another. `undefined` is the last sample of speech. */
const STAGES: Record<string, [keyof Timeline | undefined, keyof Timeline]> = {
  'end of speech → first audible sample': [undefined, 'audible'],
  '  end of speech → model request': [undefined, 'request'],
  '  request → first token': ['request', 'firstToken'],
  '  first token → audio_start': ['firstToken', 'audioStart'],
  '  audio_start → first audible sample': ['audioStart', 'audible'],
  'end of speech → transcript': [undefined, 'transcript'],
};

interface Share {
  count: number;
  of: number;
}

export interface Summary {
  /** By stage, then by client. */
  latencyMs: Record<string, Record<string, Spread>>;
  /** The baseline's median over the streaming client's, on the sentences. */
  timesFaster: number;
  wordErrorPercent: Record<string, { beckon: number; baseline: number }>;
  gaps: { replies: number; count: number; totalMs: number; longestMs: number };
  shares: Record<string, Share>;
  wastedCallsPerTurn: number;
  healthMs: Spread;
  idle: Usage;
  readyMs: number;
}

const inGroup = <T extends { clip: Clip }>(turns: T[], group: Clip['group']): T[] =>
  turns.filter(({ clip }) => clip.group === group);

function lasted(turns: BaselineTurn[], from: keyof Timeline | undefined, to: keyof Timeline): Spread {
  const times = turns.map(({ timeline }) => Number(timeline?.[to]) - (from ? Number(timeline?.[from]) : 0));
  return spread(times.filter(Number.isFinite));
}

export function summarise(
  { streaming, plain, idle, readyMs, wastedCalls }: BeckonRun,
  baseline: BaselineTurn[],
): Summary {
  const clients = {
    streaming: inGroup(streaming, 'sentences'),
    plain,
    baseline: inGroup(baseline, 'sentences'),
    'single words': inGroup(streaming, 'short'),
    'paused sentences': inGroup(streaming, 'pauses'),
  };
  const byClient = (from: keyof Timeline | undefined, to: keyof Timeline): Record<string, Spread> =>
    Object.fromEntries(Object.entries(clients).map(([name, turns]) => [name, lasted(turns, from, to)]));

  const spoken = streaming.filter(({ clip }) => clip.group !== 'noise');
  const errors = (turns: BaselineTurn[], dataset: string): number =>
    wordErrorRate(
      turns
        .filter(({ clip }) => dataset === 'all' || clip.dataset === dataset)
        .map(({ clip, heard }) => ({ said: clip.text, heard })),
    );
  const datasets = [...new Set(spoken.map(({ clip }) => clip.dataset)), 'all'];

  const share = (group: Clip['group'], field: keyof Turn): Share => {
    const turns = inGroup(streaming, group);
    return { count: turns.filter((turn) => turn[field]).length, of: turns.length };
  };
  const gaps = streaming.flatMap(({ gapsMs }) => gapsMs ?? []);

  return {
    latencyMs: Object.fromEntries(Object.entries(STAGES).map(([stage, ends]) => [stage, byClient(...ends)])),
    timesFaster:
      lasted(clients.baseline, undefined, 'audible').median / lasted(clients.streaming, undefined, 'audible').median,
    wordErrorPercent: Object.fromEntries(
      datasets.map((name) => [name, { beckon: errors(spoken, name), baseline: errors(baseline, name) }]),
    ),
    gaps: {
      replies: streaming.filter(({ gapsMs }) => gapsMs).length,
      count: gaps.length,
      totalMs: gaps.reduce((sum, ms) => sum + ms, 0),
      longestMs: Math.max(0, ...gaps),
    },
    shares: {
      'Sentences that became a turn': share('sentences', 'becameTurn'),
      'Single words that became a turn': share('short', 'becameTurn'),
      'Noises that became a turn': share('noise', 'becameTurn'),
      'Sentences answered too early': share('sentences', 'early'),
      'Paused sentences answered too early': share('pauses', 'early'),
    },
    wastedCallsPerTurn: wastedCalls / streaming.filter(({ becameTurn }) => becameTurn).length,
    healthMs: spread([...streaming, ...plain].flatMap(({ healthMs }) => healthMs)),
    idle,
    readyMs,
  };
}
