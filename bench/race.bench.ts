// Beckon beside Yumii, Pipecat and Node-RED, which are installed in ~/.cache/beckon-race (or BECKON_RACE_DIR).
//
//   npm run bench [-- --clips N] [--only SETUP,PART,…] [--from RESULTS.jsonl]… [--json]
//
// The set-ups are in race/setups.ts. The parts are start (and memory), signals, turns, barge-in, words (and noises)
// and wake. `--only install` just installs.
// `--from` prints saved results; with `--only`, it fills in what is not run again.
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { describeMachine } from './describe-machine.ts';
import { formatRace } from './race/format-race.ts';
import { installNodeRed, installVoicePeers, RACE_DIR } from './race/install-peers.ts';
import { openField } from './race/open-field.ts';
import { countTurns } from './race/parts/count-turns.ts';
import { countWakes } from './race/parts/count-wakes.ts';
import { measureFootprints } from './race/parts/measure-footprints.ts';
import type { Part } from './race/parts/part.ts';
import { raceSignals } from './race/parts/race-signals.ts';
import { timeBargeIns } from './race/parts/time-barge-ins.ts';
import { timeTurns } from './race/parts/time-turns.ts';
import { referenceTranscripts } from './race/reference-transcripts.ts';
import { attempt, readResults, saveTo } from './race/results.ts';
import { ALL_SETUPS } from './race/setups.ts';
import { verdicts } from './race/verdicts.ts';
import { ALL_GROUPS, findSpeech, inGroups, loadClips } from './voice/clips.ts';
import { wholeNumber } from './whole-number.ts';

/** These run one at a time, and need a quiet machine. */
const TIMED = { start: measureFootprints, signals: raceSignals, turns: timeTurns, 'barge-in': timeBargeIns };
/** These only count, so they run last and together. */
const COUNTED = { words: countTurns, wake: countWakes };
const PARTS: Record<string, Part> = { ...TIMED, ...COUNTED };

const { values: flags } = parseArgs({
  options: {
    clips: { type: 'string' },
    only: { type: 'string' },
    from: { type: 'string', multiple: true, default: [] },
    json: { type: 'boolean' },
  },
});
const sentences = wholeNumber('clips', flags.clips);
const only = flags.only?.split(',') ?? [];
const known = [...ALL_SETUPS, ...Object.keys(PARTS), 'install'];
if (only.some((name) => !known.includes(name))) throw new Error(`--only takes some of ${known.join(',')}.`);

function chosen<Name extends string>(names: Name[]): Name[] {
  return names.some((name) => only.includes(name)) ? names.filter((name) => only.includes(name)) : names;
}

async function race(path: string): Promise<void> {
  if (process.platform === 'win32') throw new Error('The race needs Linux or macOS. Try `npm run bench -- voice`.');
  const speechDir = findSpeech();
  await installNodeRed();
  const spoken = inGroups(loadClips(speechDir), 'sentences', 'pauses', 'short');
  const transcripts = referenceTranscripts(await installVoicePeers(), speechDir, spoken);
  if (only.includes('install')) process.exit();

  console.error(`Saving results to ${path}`);
  const save = saveTo(path);
  // The peers' spinning threads suffer more from a crowded machine than Beckon does, which would flatter the ratios.
  const machine = `${describeMachine()}; load average ${loadavg()[0]?.toFixed(1)} at the start`;
  save('run', { startedAt: new Date().toISOString(), machine });
  save('reference', { transcripts });
  const clips = loadClips(speechDir, sentences, ALL_GROUPS);
  const field = openField(clips);
  async function measure(name: string): Promise<void> {
    if (!chosen(Object.keys(PARTS)).includes(name)) return;
    console.error(`Measuring ${name}`);
    const start = performance.now();
    await attempt(save, name, () => PARTS[name]?.({ clips, setups: chosen(ALL_SETUPS), field, save }));
    save('part', { name, ms: performance.now() - start });
  }
  for (const name of Object.keys(TIMED)) await measure(name);
  await Promise.all(Object.keys(COUNTED).map(measure));
  await field.close();
}

const paths = [...flags.from];
if (paths.length === 0 || only.length > 0) {
  const path = join(RACE_DIR, 'results', `${new Date().toISOString().replaceAll(':', '-')}.jsonl`);
  await race(path);
  paths.push(path);
}
const results = readResults(paths);
const report = flags.json ? JSON.stringify({ verdicts: verdicts(results), ...results }, null, 2) : formatRace(results);
// A part that failed may have left a server running.
process.stdout.write(`${report}\n`, () => process.exit());
