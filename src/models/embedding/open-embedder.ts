import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { convertApart } from '../inference/convert-apart.ts';
import { startInference } from '../inference/start-inference.ts';
import type { Engine } from '../speech.ts';
import type { ModelStore } from '../store/model-store.ts';
import { CONVERTED, EMBEDDING_FILES } from './embedding-files.ts';
import type { EmbeddingMethods, EmbeddingOptions } from './embedding-process.ts';

export interface Embedder extends Engine {
  /** A vector for each text. Only its direction has meaning. */
  embed(texts: string[], signal?: AbortSignal): Promise<Int8Array[]>;
}

const LABEL = 'the search model';
const MOST_CHARACTERS = 2000;

async function convert(store: ModelStore, folder: string, log: Logger): Promise<void> {
  await copyFile(await store.file(EMBEDDING_FILES.tokenizer, LABEL), join(folder, CONVERTED.tokenizer));
  const weights = await store.file(EMBEDDING_FILES.weights, LABEL);
  const entry = new URL('./converter-process', import.meta.url);
  await convertApart({ name: 'search converter', entry, log }, { weights, graph: join(folder, CONVERTED.graph) });
}

/** The embedding model in its own child process, downloaded and converted first if need be. */
export async function openEmbedder(store: ModelStore, log: Logger, bulk: boolean): Promise<Embedder> {
  const folder = await store.derive(CONVERTED.folder, LABEL, (draft) => convert(store, draft, log));
  await store.discard(EMBEDDING_FILES.weights);
  const { call, close } = await startInference<EmbeddingMethods, EmbeddingOptions>({
    name: bulk ? 'indexing' : 'search',
    entry: new URL('./embedding-process', import.meta.url),
    options: { runtime: await store.engine('onnxruntime'), folder, bulk },
    log,
  });
  const beginning = (text: string): string => text.slice(0, MOST_CHARACTERS);
  return { embed: (texts, signal) => call('embed', texts.map(beginning), signal), close };
}
