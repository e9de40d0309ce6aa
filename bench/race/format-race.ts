import { figure, markdownTable } from '../markdown-table.ts';
import { longTurns, losses, wastedCallsPerTurn } from '../voice/turn-figures.ts';
import { turnTable } from '../voice/turn-table.ts';
import { NODE_RED } from './install-peers.ts';
import { ofSetup, type Results } from './results.ts';
import { ALL_SETUPS, SETUPS } from './setups.ts';
import { verdicts } from './verdicts.ts';

const list = (lines: string[]): string => lines.map((line) => `- ${line}`).join('\n');

function targets(results: Results): string {
  const rows = verdicts(results).map(({ measure, beckon, peer = '', ratio = Number.NaN, target, met }) => {
    const times = Number.isFinite(ratio) ? `${figure(ratio, 2)}×` : '';
    return [measure, beckon, peer, times, target, met === undefined ? 'not measured' : met ? 'met' : '**missed**'];
  });
  return markdownTable([['Measure', 'Beckon', 'Peer', 'Ratio', 'Target', 'Result'], ...rows]);
}

function besides({ turn, wake = [], wakeControl, signals }: Results): string[] {
  const wasted = wastedCallsPerTurn(longTurns(ofSetup(turn, 'beckon')));
  const woken = wake.filter(({ woke }) => woke).map(({ file }) => file);
  const controls = (wakeControl ?? []).map(({ woke }) => `"Hey Beckon" ${woke ? 'woke her' : '**did not wake her**'}.`);
  return [
    `Wasted speculative calls a turn: ${figure(wasted, 2)}`,
    `False wakes: ${woken.length} in ${wake.length} clips. ${[...controls, ...woken].join(' ')}`,
    ...(signals ?? []).map(({ setup, round, perSecond, p99Ms, others, runsPerSecond }) => {
      const name = setup === 'beckon' ? `Beckon, finishing ${runsPerSecond} runs a second` : NODE_RED;
      return `Signals, round ${round}: ${figure(perSecond)} a second, p99 ${p99Ms} ms, ${others} other replies (${name})`;
    }),
  ];
}

/** The results as Markdown: the targets first, then what lies behind them. */
export function formatRace(results: Results): string {
  const reference = results.reference?.[0]?.transcripts ?? {};
  const played = ALL_SETUPS.map((setup) => ({ ...SETUPS[setup], turns: ofSetup(results.turn, setup) })).filter(
    ({ turns }) => turns.length > 0,
  );
  const faults = played.flatMap(({ title, turns }) => [
    ...losses(turns, reference).map(({ file, words }) => `${title} lost "${words.join(' ')}" from ${file}`),
    ...longTurns(turns).flatMap(({ file, timeline, failure }) =>
      timeline ? [] : `${title} gave no answer after the end of ${file}${failure ? `. ${failure}` : ''}`,
    ),
  ]);
  const minutes = (results.part ?? []).map(({ name, ms }) => `${name} ${figure(ms / 60_000, 1)}`).join(', ');
  return [
    list([...(results.run ?? []).map(({ startedAt, machine }) => `${startedAt}: ${machine}`), `Minutes: ${minutes}`]),
    list((results.failure ?? []).map(({ name, message }) => `**${name} failed**: ${message}`)),
    targets(results),
    list(besides(results)),
    played.length > 0 &&
      markdownTable(turnTable(Object.fromEntries(played.map(({ title, turns }) => [title, turns])), reference)),
    list(played.map(({ title, given }) => `${title}: ${given}.`)),
    list(faults),
  ]
    .filter(Boolean)
    .join('\n\n');
}
