import { figure } from '../markdown-table.ts';
import { type Group, inGroups } from './clips.ts';
import type { Timeline, Turn } from './describe-turn.ts';
import {
  count,
  datasetsOf,
  errorsIn,
  gapsOf,
  lasted,
  longTurns,
  losses,
  type Reference,
  sum,
  wastedCallsPerTurn,
} from './turn-figures.ts';

type Cell = (turns: Turn[]) => string;

const SHORT_OPENING = 4;

const stage =
  (to?: keyof Timeline, from?: keyof Timeline, keep = (turn: Turn) => turn.group === 'sentences'): Cell =>
  (turns) => {
    const { median, p95, count } = lasted(turns.filter(keep), to, from);
    return count ? `${figure(median)} / ${figure(p95)}` : '–';
  };

const opening = (isShort: boolean): Cell =>
  stage('audible', undefined, (turn) => turn.group === 'sentences' && turn.openingWords <= SHORT_OPENING === isShort);

const share =
  (group: Group, field: keyof Turn): Cell =>
  (turns) => {
    const played = inGroups(turns, group);
    return played.length ? `${count(played, field)} of ${played.length}` : '–';
  };

export function describeGaps(turns: Turn[]): string {
  const { replies, count, totalMs } = gapsOf(turns);
  return replies ? `${count ? `${count}, ${figure(totalMs)} ms in all,` : 'none'} in ${replies} replies` : '–';
}

/** All that the turns show, with a column for each set-up. Times are medians and 95th percentiles. */
export function turnTable(columns: Record<string, Turn[]>, reference: Reference = {}): string[][] {
  const rows: [string, Cell][] = [
    ['Sentences answered after their end, and so timed', share('sentences', 'timeline')],
    ['**End of speech to first sound**, ms', stage()],
    ['to the close of the turn', stage('closed')],
    ['to the request', stage('request')],
    ['from there to the first token', stage('firstToken', 'request')],
    ['from there to the first sound', stage('audible', 'firstToken')],
    [`Replies with up to ${SHORT_OPENING} words before any punctuation, ms`, opening(true)],
    ['Replies with more, ms', opening(false)],
    ['Paused sentences, ms', stage('audible', undefined, ({ group }) => group === 'pauses')],
    ['Single words, ms', stage('audible', undefined, ({ group }) => group === 'short')],
    ['Sentences that became a turn', share('sentences', 'becameTurn')],
    ['Sentences closed early', share('sentences', 'closedEarly')],
    ['Sentences with sound heard early', share('sentences', 'heardEarly')],
    ['Paused sentences closed early', share('pauses', 'closedEarly')],
    ['Paused sentences with sound heard early', share('pauses', 'heardEarly')],
    ['Words lost', (turns) => figure(sum(losses(turns, reference).map(({ words }) => words.length)))],
    ['Single words that became a turn', share('short', 'becameTurn')],
    ['Noises that became a turn', share('noise', 'becameTurn')],
    ...datasetsOf(Object.values(columns).flat()).map((dataset): [string, Cell] => [
      `Word error rate, ${dataset}, %`,
      (turns) => figure(errorsIn(dataset, turns), 1),
    ]),
    ['Gaps in playback', describeGaps],
    ['Wasted model calls a turn', (turns) => figure(wastedCallsPerTurn(longTurns(turns)), 2)],
    ['Turns that ended in an error', (turns) => figure(count(turns, 'failure'))],
  ];
  return [
    ['Median / 95th percentile', ...Object.keys(columns)],
    ...rows.map(([name, cell]) => [name, ...Object.values(columns).map(cell)]),
  ];
}
