import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { pino } from 'pino';
import { ORIGINAL as KOKORO } from '../../src/models/kokoro/prepare-kokoro.ts';
import { piperFiles } from '../../src/models/piper/piper-files.ts';
import { createModelStore } from '../../src/models/store/model-store.ts';
import { whisperFiles } from '../../src/models/whisper/whisper-files.ts';
import { PIPER_VOICES } from '../../src/settings/voices.ts';
import { modelsDir } from '../../test/support/folders.ts';

export const RACE_DIR = process.env.BECKON_RACE_DIR ?? join(homedir(), '.cache', 'beckon-race');
export const NODE_RED = 'node-red@5.0.7';
/** Yumii's default. */
export const KOKORO_VOICE = 'af_heart';
const WHISPER_EXTRAS = {
  'config.json': 'a153c53883a6799b6f056b4a8d1a515c9926d03994682ba88a7616618d7da0c1',
  'tokenizer.json': '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566',
};

export const pythonFile = (name: string): string => join(import.meta.dirname, 'python', name);

export interface VoicePeers {
  /** The Python of each peer's own environment. */
  yumii: string;
  pipecat: string;
  /** Holds `whisper/`, `smart-turn/`, `kokoro/` and `piper/`. */
  models: string;
}

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ['ignore', process.stderr, process.stderr] });
}

/** Fills a folder of the scratch folder, unless it was finished before from the same `recipe`. */
async function provide(name: string, recipe: string, fill: (folder: string) => unknown): Promise<string> {
  const folder = join(RACE_DIR, name);
  const receipt = join(folder, `finished-${createHash('sha256').update(recipe).digest('hex').slice(0, 12)}`);
  if (existsSync(receipt)) return folder;
  console.error(`Setting up ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(RACE_DIR, { recursive: true });
  await fill(folder);
  writeFileSync(receipt, '');
  return folder;
}

async function findPython(): Promise<string> {
  if (process.env.BECKON_RACE_PYTHON) return process.env.BECKON_RACE_PYTHON;
  const folder = await provide('python', '3.12', (prefix) => {
    try {
      run('micromamba', 'create', '--yes', '--quiet', '--prefix', prefix, '--channel', 'conda-forge', 'python=3.12');
    } catch (cause) {
      throw new Error('The peers need Python 3.12. Install micromamba, or name one in BECKON_RACE_PYTHON.', { cause });
    }
  });
  return join(folder, 'bin/python');
}

async function installPackages(name: string): Promise<string> {
  const recipe = [name, 'engines'].map((list) => readFileSync(pythonFile(`${list}.txt`), 'utf8')).join('');
  const folder = await provide(name, recipe, async (venv) => {
    run(await findPython(), '-m', 'venv', venv);
    run(join(venv, 'bin/pip'), 'install', '--quiet', '--requirement', pythonFile(`${name}.txt`));
  });
  return join(folder, 'bin/python');
}

/** The same weights that Beckon downloads, but for Smart Turn, whose file comes in Pipecat's package. */
async function placeModels(folder: string, yumii: string, pipecat: string): Promise<void> {
  const log = pino({ level: 'warn' }, process.stderr);
  // A store of its own, because Beckon's discards the originals once it has converted them.
  const store = createModelStore({ dir: join(RACE_DIR, 'downloads'), log });
  const { weights, generation } = whisperFiles('base');
  const extras = Object.entries(WHISPER_EXTRAS).map(([path, sha256]) => ({ ...weights, path, sha256 }));
  const [release = ''] = await Promise.all([weights, generation, ...extras].map((file) => store.file(file, 'Whisper')));
  const voices = await createModelStore({ dir: modelsDir, log }).engine('kokoro-voices');
  const voice = join(voices, 'node_modules/kokoro-js/voices', `${KOKORO_VOICE}.bin`);

  for (const part of ['whisper/base', 'smart-turn', 'kokoro', 'piper'])
    mkdirSync(join(folder, part), { recursive: true });
  run(yumii, pythonFile('convert-models.py'), dirname(release), voice, folder);
  copyFileSync(await store.file(KOKORO, 'Kokoro'), join(folder, 'kokoro/kokoro-v1.0.onnx'));
  for (const file of Object.values(piperFiles(PIPER_VOICES[0]))) {
    copyFileSync(await store.file(file, 'Piper'), join(folder, 'piper', basename(file.path)));
  }
  const smartTurn = 'smart-turn-v3.2-cpu.onnx';
  const packaged = join(pipecat, '../../lib/python3.12/site-packages/pipecat/audio/turn/smart_turn/data', smartTurn);
  copyFileSync(packaged, join(folder, 'smart-turn', smartTurn));
}

export async function installVoicePeers(): Promise<VoicePeers> {
  const [yumii, pipecat] = [await installPackages('yumii'), await installPackages('pipecat')];
  const models = await provide('models', PIPER_VOICES[0], (folder) => placeModels(folder, yumii, pipecat));
  return { yumii, pipecat, models };
}

/** Gives Node-RED's main script. */
export async function installNodeRed(): Promise<string> {
  const folder = await provide('node-red', NODE_RED, (prefix) =>
    run('npm', 'install', '--prefix', prefix, '--ignore-scripts', '--no-audit', '--no-fund', NODE_RED),
  );
  return join(folder, 'node_modules/node-red/red.js');
}

/** The pinned release, which is the first line of a peer's requirements. */
export const versionOf = (peer: 'yumii' | 'pipecat'): string | undefined =>
  readFileSync(pythonFile(`${peer}.txt`), 'utf8').match(/==(.+)/)?.[1];
