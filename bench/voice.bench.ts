// From the end of speech to the first sound of the reply, through the real command and its socket.
//
//   npm run bench -- voice [--clips N] [--voice Piper|Kokoro] [--messages N] [--json]
import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { dataDir, modelsDir } from '../test/support/folders.ts';
import { loadClips } from './voice/clips.ts';
import { formatSummary } from './voice/format-summary.ts';
import { startPacedModel } from './voice/paced-model.ts';
import { runBaseline } from './voice/run-baseline.ts';
import { runBeckon } from './voice/run-beckon.ts';
import { summarise } from './voice/summarise.ts';

const { values: flags } = parseArgs({
  options: {
    clips: { type: 'string' },
    messages: { type: 'string', default: '0' },
    voice: { type: 'string', default: 'Piper' },
    json: { type: 'boolean' },
  },
});
if (flags.clips !== undefined && !/^[1-9]\d*$/.test(flags.clips))
  throw new Error('--clips takes a number of sentences.');
if (!/^\d+$/.test(flags.messages)) throw new Error('--messages takes how many old messages the home starts with.');
if (!['Piper', 'Kokoro'].includes(flags.voice)) throw new Error('--voice takes Piper or Kokoro.');
const speechDir = join(dataDir ?? join(import.meta.dirname, '../../shared/data'), 'speech');
if (!existsSync(speechDir)) throw new Error('Set BECKON_TEST_DATA to a folder that holds speech/manifest.jsonl.');

const clips = loadClips(speechDir, flags.clips ? Number(flags.clips) : undefined);
const spoken = clips.filter(({ group }) => group !== 'noise');
const model = await startPacedModel();
// The baseline goes first, so that no download counts towards the time that Beckon takes to start.
const baseline = await runBaseline(modelsDir, flags.voice, model, spoken);
const run = await runBeckon(modelsDir, flags.voice, model, clips, Number(flags.messages));
model.close();

const setup = `Whisper base and ${flags.voice}; ${availableParallelism()} cores of ${cpus()[0]?.model}; Node ${process.versions.node}`;
const summary = summarise(run, baseline);
if (flags.json) {
  const turns = run.streaming.map(({ clip, healthMs: _, ...turn }) => ({
    file: clip.file,
    said: clip.text,
    ...turn,
    baselineHeard: baseline.find((other) => other.clip === clip)?.heard,
  }));
  console.log(JSON.stringify({ setup, ...summary, turns }, null, 2));
} else console.log(`${setup}\n\n${formatSummary(summary)}`);
