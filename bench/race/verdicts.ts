import { figure } from '../markdown-table.ts';
import { spread } from '../spread.ts';
import { type Group, inGroups } from '../voice/clips.ts';
import type { Turn } from '../voice/describe-turn.ts';
import { count, datasetsOf, errorsIn, gapsOf, lasted, longTurns, losses, sum } from '../voice/turn-figures.ts';
import { describeGaps } from '../voice/turn-table.ts';
import { ofSetup, type Results } from './results.ts';
import { SETUPS, type Setup } from './setups.ts';

export interface Verdict {
  measure: string;
  beckon: string;
  peer?: string;
  /** How many times better Beckon is. */
  ratio?: number;
  target: string;
  /** Missing when the figures that decide it were not measured. */
  met?: boolean;
}

const ifMeasured = (met: boolean, ...amounts: number[]): boolean | undefined =>
  amounts.every(Boolean) ? met : undefined;
const by = (setup: Setup, text: string): string => `${SETUPS[setup].title}: ${text}`;
const median = (values: number[]): number => spread(values).median;

/** The turns of two set-ups, on the clips that both played. */
function alike(results: Results, ours: Setup, theirs: Setup, ...groups: Group[]): [Turn[], Turn[]] {
  const [one = [], other = []] = [ours, theirs].map((setup) => inGroups(ofSetup(results.turn, setup), ...groups));
  const within = (turns: Turn[], others: Turn[]): Turn[] =>
    others.length ? turns.filter(({ file }) => others.some((turn) => turn.file === file)) : turns;
  return [within(one, other), within(other, one)];
}

function timesLower(ours: number, theirs: number, times: number): Pick<Verdict, 'ratio' | 'target' | 'met'> {
  return { ratio: theirs / ours, target: `${times}× lower`, met: ifMeasured(theirs >= times * ours, ours, theirs) };
}

function latency(results: Results): Verdict[] {
  const rows: [string, Setup, Setup, 'median' | 'p95', number][] = [
    ['End of speech to first sound, each on its defaults: median', 'beckon', 'yumii', 'median', 4],
    ['The same: 95th percentile', 'beckon', 'yumii', 'p95', 3],
    ['With Whisper base and Kokoro: median', 'beckon-kokoro', 'yumii', 'median', 2.5],
    ['With Whisper base and Kokoro: median', 'beckon-kokoro', 'pipecat-kokoro', 'median', 2],
    ['With Whisper base and Piper: median', 'beckon', 'pipecat', 'median', 2],
    ['A plain client on the defaults: median', 'beckon-plain', 'yumii', 'median', 2.5],
  ];
  return rows.map(([measure, setup, peer, at, times]) => {
    const [ours, theirs] = alike(results, setup, peer, 'sentences');
    const shown = (turns: Turn[]): string =>
      `${figure(lasted(turns)[at])} ms (${count(turns, 'timeline')} of ${turns.length} timed)`;
    const verdict = timesLower(lasted(ours)[at], lasted(theirs)[at], times);
    return { measure, beckon: shown(ours), peer: by(peer, shown(theirs)), ...verdict };
  });
}

function accuracy(results: Results): Verdict[] {
  const turns = ofSetup(results.turn, 'beckon');
  const reference = results.reference?.[0]?.transcripts;
  const lost = (setup: Setup): number =>
    sum(losses(ofSetup(results.turn, setup), reference ?? {}).map(({ words }) => words.length));
  const rates = datasetsOf(turns).map((dataset) => {
    const [ours, theirs] = [errorsIn(dataset, turns), reference ? errorsIn(dataset, turns, reference) : Number.NaN];
    return {
      measure: `Word error rate, ${dataset}`,
      beckon: `${figure(ours, 1)}%`,
      peer: `faster-whisper base: ${figure(theirs, 1)}%`,
      target: 'at most 1 point above',
      met: reference && ours <= theirs + 1,
    };
  });
  const peers = (['yumii', 'pipecat'] as const).filter((peer) => ofSetup(results.turn, peer).length);
  const words = {
    measure: 'Words lost',
    beckon: figure(lost('beckon')),
    peer: peers.map((peer) => by(peer, figure(lost(peer)))).join('; '),
    target: 'none',
    met: ifMeasured(lost('beckon') === 0, longTurns(turns).length),
  };
  return [...rates, words];
}

const share = (turns: Turn[], field: keyof Turn): string => `${count(turns, field)} of ${turns.length}`;

function earliness(results: Results): Verdict[] {
  const readings = [
    ['closedEarly', 'the turn was closed'],
    ['heardEarly', 'sound was heard'],
  ] as const;
  const peers = [
    ['pipecat', 1, 'no more'],
    ['yumii', 2, 'half'],
  ] as const;
  return readings.flatMap(([field, reading]) =>
    peers.map(([peer, times, target]) => {
      const [ours, theirs] = alike(results, 'beckon', peer, 'sentences', 'pauses');
      return {
        measure: `Answered before the speaker finished: ${reading}`,
        beckon: share(ours, field),
        peer: by(peer, share(theirs, field)),
        ratio: count(theirs, field) / count(ours, field),
        target,
        met: ifMeasured(times * count(ours, field) <= count(theirs, field), ours.length, theirs.length),
      };
    }),
  );
}

function wordsAndNoises(results: Results): Verdict[] {
  const rows: [Group, string, string, (part: number) => boolean][] = [
    ['short', 'Single words that become a turn', 'at least 95%', (part) => part >= 0.95],
    ['noise', 'Noises that become a turn', 'none', (part) => part === 0],
  ];
  return rows.map(([group, measure, target, isMet]) => {
    const played = (setup: Setup): Turn[] => inGroups(ofSetup(results.turn, setup), group);
    const ours = played('beckon');
    return {
      measure,
      beckon: share(ours, 'becameTurn'),
      peer: (['yumii', 'pipecat'] as const).map((peer) => by(peer, share(played(peer), 'becameTurn'))).join('; '),
      target,
      met: ifMeasured(isMet(count(ours, 'becameTurn') / ours.length), ours.length),
    };
  });
}

function bargeIns({ bargeIn = [] }: Results): Verdict[] {
  const limits = [
    ['duck', 150],
    ['interrupt', 600],
  ] as const;
  return limits.flatMap(([event, limitMs]) => {
    const times = spread(bargeIn.flatMap((one) => one[event] ?? []));
    const came = `${times.count} of ${bargeIn.length}`;
    return (['median', 'p95'] as const).map((at) => ({
      measure: `Speech onset to \`${event}\`: ${at === 'p95' ? '95th percentile' : at}`,
      beckon: `${figure(times[at])} ms (it came for ${came})`,
      target: `within ${limitMs} ms`,
      met: ifMeasured(times[at] <= limitMs && times.count === bargeIn.length, bargeIn.length),
    }));
  });
}

function gaps(results: Results): Verdict[] {
  const piper = ofSetup(results.turn, 'beckon');
  const kokoro = (['yumii', 'pipecat-kokoro'] as const).map((peer) => {
    const [ours, theirs] = alike(results, 'beckon-kokoro', peer, 'sentences');
    const [own, other] = [gapsOf(ours), gapsOf(theirs)];
    return {
      measure: 'Gaps in playback, with Kokoro',
      beckon: describeGaps(ours),
      peer: by(peer, describeGaps(theirs)),
      target: 'no more gap time',
      met: ifMeasured(own.totalMs / own.replies <= other.totalMs / other.replies, own.replies, other.replies),
    };
  });
  const { count: found, replies } = gapsOf(piper);
  const met = ifMeasured(found === 0, replies);
  return [{ measure: 'Gaps in playback, with Piper', beckon: describeGaps(piper), target: 'none', met }, ...kokoro];
}

function footprint({ start, memory }: Results): Verdict[] {
  const readyMs = (setup: Setup): number => median(ofSetup(start, setup).map((one) => one.readyMs));
  const memoryAt = (moment: 'soon' | 'settled', measure: string): Verdict => {
    const [ours, theirs] = (['beckon-kokoro', 'yumii'] as const).map((setup) => ofSetup(memory, setup)[0]?.[moment]);
    const [pss, otherPss] = [Number(ours?.proportionalMb), Number(theirs?.proportionalMb)];
    return {
      measure,
      beckon: `${figure(pss)} MB (RSS ${figure(Number(ours?.memoryMb))})`,
      peer: by('yumii', `${figure(otherPss)} MB (RSS ${figure(Number(theirs?.memoryMb))})`),
      ...timesLower(pss, otherPss, 2),
    };
  };
  return [
    {
      measure: 'Start to ready, with Whisper base and Kokoro',
      beckon: `${figure(readyMs('beckon-kokoro'))} ms`,
      peer: by('yumii', `${figure(readyMs('yumii'))} ms`),
      ...timesLower(readyMs('beckon-kokoro'), readyMs('yumii'), 2),
    },
    memoryAt('settled', 'Idle memory of all processes (PSS), with the same models: after 20 s of quiet'),
    memoryAt('soon', 'The same: after 3 s'),
  ];
}

function signals(results: Results): Verdict {
  const rate = (setup: 'beckon' | 'node-red'): number =>
    median(ofSetup(results.signals, setup).map(({ perSecond }) => perSecond));
  const [ours, theirs] = [rate('beckon'), rate('node-red')];
  return {
    measure: 'Durable signals a second',
    beckon: figure(ours),
    peer: `Node-RED, storing nothing: ${figure(theirs)}`,
    ratio: ours / theirs,
    target: '1.25× higher',
    met: ifMeasured(ours >= 1.25 * theirs, ours, theirs),
  };
}

/** Each of Beckon's targets, and whether these results meet it. */
export function verdicts(results: Results): Verdict[] {
  return [latency, accuracy, earliness, wordsAndNoises, bargeIns, gaps, footprint, signals].flatMap((rows) =>
    rows(results),
  );
}
