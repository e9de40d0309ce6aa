// Steady talk, signals and visitors, while every process's memory and handles are watched. It exits 1 if any grows.
//
//   npm run bench -- soak [--minutes N] [--database sqlite|postgres]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { modelsDir } from '../test/support/folders.ts';
import { launchBeckon } from './launch-beckon.ts';
import { growthOf, PARTS, type Sample } from './soak/growth.ts';
import { openBusiness } from './soak/open-business.ts';
import { talk } from './soak/talk.ts';
import { scratchHome } from './start-process.ts';
import { findSpeech, loadClips } from './voice/clips.ts';

const { values: flags } = parseArgs({
  options: { minutes: { type: 'string', default: '30' }, database: { type: 'string', default: 'sqlite' } },
});
const minutes = Number(flags.minutes);
if (!(minutes >= 1)) throw new Error('--minutes takes a number, 1 or more.');
if (!['sqlite', 'postgres'].includes(flags.database)) throw new Error('--database takes sqlite or postgres.');
const clips = loadClips(findSpeech(), undefined, ['sentences']);

const SAMPLES = 60;
const REPLY = ['Of course. ', 'I have made a note of that, ', 'and I will tell you when there is any news.'];
const counts = new Map<string, number>();
const count = (what: string): void => void counts.set(what, (counts.get(what) ?? 0) + 1);

// By address, since the tests' stand-ins have no type annotations.
const standIn = (name: string): string => new URL(`../test/support/${name}.ts`, import.meta.url).href;
const { startScriptedModel, usingModel } = await import(standIn('scripted-model'));
const { startReceiver } = await import(standIn('receiver'));
const model = await startScriptedModel(({ last }: { last: { content: unknown } }) => {
  model.requests.length = 0;
  const order = /"order":(\d+)/.exec(String(last.content))?.[1];
  return order ? { call: 'set_state', args: { key: 'public.order', value: order } } : REPLY;
});
const receiver = await startReceiver(() => {
  receiver.requests.length = 0;
  count('deliveries');
  return 200;
});

const postgres = flags.database === 'postgres' && (await (await import(standIn('postgres'))).startPostgres());
const samplesFile = join(scratchHome(), 'samples.jsonl');
const beckon = await launchBeckon({
  ...usingModel(model),
  BECKON_MODELS_DIR: modelsDir,
  BECKON_PRIVATE_TARGETS: receiver.target,
  ...(postgres && { BECKON_DATABASE_URL: postgres.createDatabase() }),
  NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --expose-gc --import=${new URL('soak/probe.ts', import.meta.url)}`,
  SOAK_SAMPLES: samplesFile,
  SOAK_EVERY_MS: String((minutes * 60_000) / SAMPLES),
});
const business = await openBusiness(beckon.url, receiver.url);

const startedAt = Date.now();
const endedAt = startedAt + minutes * 60_000;
async function repeat(what: string, restMs: number, work: (round: number) => Promise<void>): Promise<void> {
  for (let round = 0; Date.now() < endedAt; round++) {
    try {
      await work(round);
      count(what);
    } catch (error) {
      count('failures');
      console.error(`One of the ${what} failed: ${(error as Error).message}`);
    }
    await sleep(restMs);
  }
}
console.error(`Running for ${minutes} minutes.`);
await Promise.all([
  repeat('connections', 5000, (round) => talk(beckon.url, clips, round, count)),
  repeat('signals', 1000, business.signal),
  repeat('visitors', 3000, business.visit),
]);
await beckon.stop();

const lines = readFileSync(samplesFile, 'utf8').trim().split('\n');
const samples = lines.map((line): Sample => JSON.parse(line));
const growth = growthOf(samples, startedAt, endedAt);
const shown = (value: number): string => (Number.isNaN(value) ? '' : String(Number(value.toFixed(1))));
const periods = Array.from({ length: PARTS }, (_, part) => `To ${shown((minutes * (part + 1)) / PARTS)} min`);
const heads = ['Process', 'Measure', ...periods, 'Slope an hour, after warm-up', 'Verdict'];
const rows = growth.map(({ name, measure, overTime, perHour, grows }) => [
  name,
  measure,
  ...[...overTime, perHour].map(shown),
  grows ? 'GROWS' : 'flat',
]);
const work = [...counts].map(([what, times]) => `${times} ${what}`).join(', ');
console.log(`${minutes} minutes on ${postgres ? 'PostgreSQL' : 'SQLite'}: ${work}.\n`);
for (const cells of [heads, heads.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
process.exit(counts.has('failures') || growth.some(({ grows }) => grows) ? 1 : 0);
