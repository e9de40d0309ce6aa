// npm run bench -- faults [--seed N] [--database sqlite|postgres] [--short] [--only NAME]
// Harms real Beckon processes under traffic, and audits what is left. docs/durability.md says what is checked.
import { parseArgs } from 'node:util';
import type { Finding } from './faults/audit.ts';
import { type DatabaseKind, Unstageable } from './faults/cluster.ts';
import { badProvider, badReceiver } from './faults/network-faults.ts';
import { type Outcome, type Play, play } from './faults/play.ts';
import { freeze, killInference, killOneOfThree, kills, sigterm } from './faults/process-faults.ts';
import { databaseRestart, fullDisk } from './faults/storage-faults.ts';

const FAULTS = [
  kills,
  badProvider,
  badReceiver,
  killOneOfThree,
  freeze,
  databaseRestart,
  fullDisk,
  sigterm,
  killInference,
];
const DATABASES: Record<DatabaseKind, string> = { sqlite: 'SQLite', postgres: 'PostgreSQL' };
/** Most of a fault's time is waiting. */
const AT_ONCE = 3;
const MOST_FINDINGS_SHOWN = 10;
const COLUMNS = ['Signals', 'Messages', 'Events', '503s', 'Runs failed', 'Events failed', 'Lost', 'Repeated', 'Wrong'];

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    database: { type: 'string' },
    short: { type: 'boolean', default: false },
    only: { type: 'string' },
  },
});
const { seed, short, only } = values;

const plays: Play[] = FAULTS.filter(({ name }) => name === (only ?? name)).flatMap((fault) =>
  (Object.keys(fault.nodes) as DatabaseKind[])
    .filter((database) => database === (values.database ?? database))
    .filter((database) => !short || only || fault.short.includes(database))
    .map((database) => ({ fault, database, seed, short })),
);
if (!plays.length) {
  const choices = FAULTS.map(({ name, nodes }) => `${name} (${Object.keys(nodes).join(', ')})`);
  throw new Error(`There is no such fault on that database. Choose from: ${choices.join(', ')}.`);
}

function figuresOf({ evidence: { sent, stored }, findings }: Outcome): number[] {
  const failed = (rows: { status: string }[]): number => rows.filter(({ status }) => status === 'failed').length;
  const found = (kind: Finding['kind']): number => findings.filter((finding) => finding.kind === kind).length;
  return [
    sent.signals.filter(({ runId }) => runId).length,
    sent.visits.flatMap(({ messages }) => messages).length,
    stored.deliveries.length,
    sent.refusals,
    failed(stored.runs),
    failed(stored.deliveries),
    found('lost'),
    found('repeated'),
    found('wrong'),
  ];
}

async function cellsOf(one: Play): Promise<(string | number)[]> {
  const label = `${one.fault.name} on ${one.database}`;
  const start = performance.now();
  try {
    const outcome = await play(one);
    const { findings, output } = outcome;
    console.error(`${label}: ${findings.length} findings in ${Math.round((performance.now() - start) / 1000)} s`);
    for (const { kind, what } of [...Map.groupBy(findings, ({ kind }) => kind).values()].flatMap((group) =>
      group.slice(0, MOST_FINDINGS_SHOWN),
    ))
      console.error(`  ${kind}: ${what}`);
    if (findings.length) {
      console.error(`  Beckon printed:\n${[...new Set(output.split('\n'))].slice(-30).join('\n')}`);
      process.exitCode = 1;
    }
    return figuresOf(outcome);
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof Unstageable) return [`Skipped: ${message}`];
    console.error(`${label}: ${message}`);
    process.exitCode = 1;
    return ['Could not be audited'];
  }
}

const rows: (string | number)[][] = [];
const waiting = plays.entries();
await Promise.all(
  Array.from({ length: AT_ONCE }, async () => {
    for (const [index, one] of waiting)
      rows[index] = [one.fault.title, DATABASES[one.database], ...(await cellsOf(one))];
  }),
);

const head = ['Fault', 'Database', ...COLUMNS];
console.log(`Seed ${seed}${short ? ', short form' : ''}\n`);
for (const row of [head, head.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
