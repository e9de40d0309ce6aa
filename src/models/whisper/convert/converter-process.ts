import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { serveInference } from '../../inference/serve-inference.ts';
import { type Description, FILES } from '../converted-model.ts';
import { decoderGraph } from './decoder-graph.ts';
import { encoderGraph } from './encoder-graph.ts';
import { readWeights } from './read-weights.ts';
import { tokenBytes } from './token-bytes.ts';

export type ConverterMethods = {
  convert(paths: { weights: string; generation: string; vocabulary: string; folder: string }): Promise<void>;
};

const convert: ConverterMethods['convert'] = async (paths) => {
  const weights = await readWeights(paths.weights);
  await encoderGraph(weights).save(join(paths.folder, FILES.encoder));
  await decoderGraph(weights).save(join(paths.folder, FILES.decoder));
  const generation = JSON.parse(await readFile(paths.generation, 'utf8'));
  const languages = Object.entries<number>(generation.lang_to_id);
  const description: Description = {
    layers: weights.layers,
    heads: weights.heads,
    suppressed: generation.suppress_tokens,
    languages: Object.fromEntries(languages.map(([tag, token]) => [tag.slice('<|'.length, -'|>'.length), token])),
    vocabulary: tokenBytes(JSON.parse(await readFile(paths.vocabulary, 'utf8'))),
  };
  await writeFile(join(paths.folder, FILES.description), JSON.stringify(description));
};

serveInference(async () => ({ convert }));
