import type { Summary } from './summarise.ts';

const fixed = (value: number, digits = 0): string => (Number.isFinite(value) ? value.toFixed(digits) : '-');
const row = (label: string, ...cells: string[]): string =>
  `${label.padEnd(38)}${cells.map((cell) => cell.padEnd(18)).join('')}`.trimEnd();

export function formatSummary(summary: Summary): string {
  const { latencyMs, wordErrorPercent, gaps, shares, healthMs, idle } = summary;
  const [whole = {}] = Object.values(latencyMs);
  return [
    row('Milliseconds, median / p95', ...Object.keys(whole)),
    row('turns timed', ...Object.values(whole).map(({ count }) => String(count))),
    ...Object.entries(latencyMs).map(([stage, clients]) =>
      row(stage, ...Object.values(clients).map(({ median, p95 }) => `${fixed(median)} / ${fixed(p95)}`)),
    ),
    '',
    row('Word error rate, %', 'Beckon', 'baseline (30 s window)'),
    ...Object.entries(wordErrorPercent).map(([name, rates]) =>
      row(name, fixed(rates.beckon, 1), fixed(rates.baseline, 1)),
    ),
    '',
    row('Baseline median / streaming median', fixed(summary.timesFaster, 2)),
    row(
      'Gaps in playback',
      `${gaps.count} in ${gaps.replies} whole replies, ${fixed(gaps.totalMs)} ms in all, longest ${fixed(gaps.longestMs)} ms`,
    ),
    ...Object.entries(shares).map(([name, { count, of }]) => row(name, `${count} of ${of}`)),
    row('Wasted model calls a turn', fixed(summary.wastedCallsPerTurn, 2)),
    row(
      '/health during turns',
      `median ${fixed(healthMs.median, 1)} ms, p95 ${fixed(healthMs.p95, 1)} ms, longest ${fixed(healthMs.max, 1)} ms`,
    ),
    row(
      'Idle and listening',
      `${fixed(idle.percentOfOneCore, 1)}% of one core, ${fixed(idle.memoryMb)} MB, ${idle.processes} processes`,
    ),
    row('Start to ready', `${fixed(summary.readyMs)} ms`),
  ].join('\n');
}
