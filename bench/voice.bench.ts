// From the end of speech to the first sound of the reply, through the real command and its socket. With no work in the
// background, the same engines are then run one after another as a baseline.
//
//   npm run bench -- voice [--clips N] [--voice Piper|Kokoro] [--messages N] [--load [--rate N]] [--json]
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { modelsDir } from '../test/support/folders.ts';
import { describeMachine } from './describe-machine.ts';
import { figure, markdownTable } from './markdown-table.ts';
import { measureUsage } from './measure-usage.ts';
import { spread } from './spread.ts';
import { freePort } from './start-process.ts';
import { evenly, findSpeech, inGroups, loadClips } from './voice/clips.ts';
import { connectMicrophone } from './voice/connect-microphone.ts';
import { enterBeckon } from './voice/contender.ts';
import type { Turn } from './voice/describe-turn.ts';
import { startPacedModel } from './voice/paced-model.ts';
import { plantHistory } from './voice/plant-history.ts';
import { playTurn } from './voice/play-turn.ts';
import { runBaseline } from './voice/run-baseline.ts';
import { startLoad } from './voice/start-load.ts';
import { lasted } from './voice/turn-figures.ts';
import { turnTable } from './voice/turn-table.ts';
import { warmUp } from './voice/warm-up.ts';
import { wordErrorRate } from './voice/word-error-rate.ts';
import { wholeNumber } from './whole-number.ts';

const HEALTH_EVERY_MS = 100;
const IDLE_MS = 5000;

const { values: flags } = parseArgs({
  options: {
    clips: { type: 'string' },
    messages: { type: 'string' },
    voice: { type: 'string', default: 'Piper' },
    load: { type: 'boolean' },
    rate: { type: 'string' },
    json: { type: 'boolean' },
  },
});
if (!['Piper', 'Kokoro'].includes(flags.voice)) throw new Error('--voice takes Piper or Kokoro.');
const [oldMessages, rate = 500] = [wholeNumber('messages', flags.messages), wholeNumber('rate', flags.rate)];
const clips = loadClips(findSpeech(), wholeNumber('clips', flags.clips));
const sentences = inGroups(clips, 'sentences');

const sitePort = await freePort();
const beckon = await enterBeckon({
  settings: { BECKON_TTS_PROVIDER: flags.voice, BECKON_PRIVATE_TARGETS: `127.0.0.1:${sitePort}` },
  furnish: oldMessages ? (home) => plantHistory(home, clips, oldMessages) : undefined,
});
// A search brings the word index up to date. Embedding goes on in the background, as after an import.
if (oldMessages) await fetch(`${beckon.url}/api/search?q=garden`);
// With work in the background it never falls idle.
if (oldMessages || flags.load) beckon.fallIdle = () => sleep(200);
await warmUp(beckon, clips);

let measured = false;
const [idle] = await Promise.all([
  measureUsage(beckon.pid, IDLE_MS).finally(() => (measured = true)),
  (await connectMicrophone(beckon.url, true, () => {})).stream(new Float32Array(0), () => measured),
]);

const stopLoad = flags.load ? startLoad(beckon.url, sitePort, rate) : undefined;
const healthMs: number[] = [];
const probing = setInterval(async () => {
  const start = performance.now();
  await (await fetch(`${beckon.url}/health`)).arrayBuffer();
  healthMs.push(performance.now() - start);
}, HEALTH_EVERY_MS);

const turns = { 'Streaming client': [] as Turn[], 'Plain client': [] as Turn[] };
const heardOut = evenly(sentences, Math.ceil(sentences.length / 10));
for (const [index, clip] of clips.entries()) {
  if (index % 10 === 0) console.error(`Clip ${index + 1} of ${clips.length}`);
  turns['Streaming client'].push(await playTurn(beckon, clip, heardOut.includes(clip) ? 'end' : 'sound'));
}
for (const clip of evenly(sentences, Math.ceil(sentences.length / 5))) {
  turns['Plain client'].push(await playTurn({ ...beckon, streaming: false }, clip));
}
clearInterval(probing);
const load = await stopLoad?.();
await beckon.stop();

async function besideBaseline(): Promise<string> {
  const model = await startPacedModel();
  const groups = ['sentences', 'pauses', 'short'] as const;
  const theirs = await runBaseline(modelsDir, flags.voice, model, inGroups(clips, ...groups)).finally(model.close);
  const { median } = spread(theirs.flatMap(({ audibleMs }) => audibleMs ?? []));
  const ratio = median / lasted(inGroups(turns['Streaming client'], 'sentences')).median;
  const errors = [theirs, inGroups(turns['Streaming client'], ...groups)].map((all) => figure(wordErrorRate(all), 1));
  return `Baseline: median ${figure(median)} ms, ${figure(ratio, 2)}× Beckon's; word error rate ${errors.join('%, against ')}%`;
}
const baseline = oldMessages || flags.load ? '' : await besideBaseline();

const setup = `Whisper base and ${flags.voice}; ${describeMachine()}${load ? `; ${load}` : ''}`;
const [table, health, { readyMs }] = [turnTable(turns), spread(healthMs), beckon];
if (flags.json) console.log(JSON.stringify({ setup, table, health, idle, readyMs, baseline, turns }, null, 2));
else {
  console.log(`${setup}\n\n${markdownTable(table)}

/health during turns: median ${figure(health.median, 1)} ms, p95 ${figure(health.p95, 1)} ms, longest ${figure(health.max, 1)} ms
Idle and listening: ${figure(idle.percentOfOneCore, 1)}% of one core; PSS ${figure(idle.proportionalMb)} MB, RSS ${figure(idle.memoryMb)} MB, in ${idle.processes} processes
Start to ready: ${figure(readyMs)} ms
${baseline}`);
}
