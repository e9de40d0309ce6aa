import { existsSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { Logger } from 'pino';
import { expandHome } from '../../settings/expand-home.ts';
import { convertApart } from '../inference/convert-apart.ts';
import { type HubFile, type ModelStore, ModelUnavailable } from '../store/model-store.ts';
import type { Conversion } from './convert-smollm.ts';

interface Entry {
  /** What the store holds once the model is ready. */
  stored: string | HubFile;
  fetch(store: ModelStore, log: Logger): Promise<string>;
}

const published = (file: HubFile, label: string): Entry => ({
  stored: file,
  fetch: (store) => store.file(file, label),
});

function converted(size: string, revision: string, sha256: string): Entry {
  const label = `SmolLM2 ${size}`;
  const stored = `smollm2-${size.toLowerCase()}-q8`;
  const repo = `HuggingFaceTB/SmolLM2-${size}-Instruct`;
  const weightsFile = { repo, revision, path: 'model.safetensors', sha256 };

  async function fetch(store: ModelStore, log: Logger): Promise<string> {
    const small = (path: string): Promise<string> => store.file({ repo, revision, path }, label);
    const folder = await store.derive(stored, label, async (into) => {
      const [weights, config, tokenizer, tokenizerConfig] = await Promise.all([
        store.file(weightsFile, label),
        small('config.json'),
        small('tokenizer.json'),
        small('tokenizer_config.json'),
      ]);
      const entry = new URL('./convert-process', import.meta.url);
      const target = join(into, 'model.gguf');
      await convertApart<Conversion>(
        { name: 'conversion', entry, log },
        { weights, config, tokenizer, tokenizerConfig, target },
      );
    });
    await store.discard(weightsFile);
    return join(folder, 'model.gguf');
  }
  return { stored, fetch };
}

const QWEN = published({ repo: 'unsloth/Qwen3-1.7B-GGUF', path: 'Qwen3-1.7B-Q4_K_M.gguf' }, 'Qwen3 1.7B');
const SMOLLM = converted(
  '360M',
  'a10cc1512eabd3dde888204e902eca88bddb4951',
  'e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e',
);
const CATALOGUE = new Map([
  ['qwen3-1.7b', QWEN],
  ['smollm2-360m', SMOLLM],
  [
    'smollm2-135m',
    converted(
      '135M',
      '12fd25f77366fa6b3b4b768ec3050bf629380bac',
      '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
    ),
  ],
]);

/** A model on disk wins over a download, so that a start never needs the network. */
async function findBest(store: ModelStore, log: Logger): Promise<string> {
  const onDisk = [QWEN, SMOLLM].find(({ stored }) => store.has(stored));
  if (onDisk) return onDisk.fetch(store, log);
  try {
    return await QWEN.fetch(store, log);
  } catch (error) {
    if (!(error instanceof ModelUnavailable)) throw error;
    log.warn('The hub does not serve Qwen3 1.7B, so the much smaller SmolLM2 360M is used.');
    return SMOLLM.fetch(store, log);
  }
}

/** The path of the model that a `LOCAL_MODEL` setting names, which is downloaded and converted if need be. */
export async function findGguf(name: string, store: ModelStore, log: Logger): Promise<string> {
  const lower = name.toLowerCase();
  if (lower === 'auto') return findBest(store, log);
  const entry = CATALOGUE.get(lower);
  if (entry) return entry.fetch(store, log);
  if (!lower.endsWith('.gguf')) {
    const names = ['auto', ...CATALOGUE.keys()].join(', ');
    throw new Error(`There is no embedded model "${name}". Choose ${names}, a .gguf file, or owner/repo/file.gguf.`);
  }
  const path = expandHome(name);
  if (existsSync(path)) return path;
  const [, repo, file] = /^(\w[\w.-]*\/[\w.-]+)\/(.+)$/.exec(name) ?? [];
  if (isAbsolute(name) || !repo || !file) throw new Error(`There is no file ${path}. Check the model in Settings.`);
  return store.file({ repo, path: file }, file);
}
