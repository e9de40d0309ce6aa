import { copyFile, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cutModel } from '../onnx/cut-model.ts';
import { AttributeType, decodeModel, encodeModel } from '../onnx/model-proto.ts';
import type { ModelStore } from '../store/model-store.ts';
import { piperFiles } from './piper-files.ts';

/** Gives a folder with the voice's `config.json`, and its model cut in two so that sound can be made a window at a time. */
export async function preparePiper(store: ModelStore, voice: string): Promise<string> {
  const files = piperFiles(voice);
  const label = 'the voice';
  const prepared = await store.derive(`piper-${voice}-2`, label, async (folder) => {
    const [whole, config] = await Promise.all([store.file(files.model, label), store.file(files.config, label)]);
    const model = decodeModel(await readFile(whole));
    const frames = model.graph.node.find(({ name }) => name?.startsWith('/dec/conv_pre'))?.input[0];
    if (!frames) throw new Error(`${whole} is not a Piper voice. Delete it, and it will be downloaded again.`);
    // Seeded, so that the same phrases in the same order always sound the same, and a fault can be heard again.
    for (const [seed, node] of model.graph.node.filter(({ opType }) => opType.startsWith('Random')).entries()) {
      node.attribute.push({ name: 'seed', type: AttributeType.float, f: seed + 1 });
    }
    await writeFile(join(folder, 'encoder.onnx'), encodeModel(cutModel(model, [], [frames])));
    await writeFile(join(folder, 'decoder.onnx'), encodeModel(cutModel(model, [frames], ['output'])));
    await copyFile(config, join(folder, 'config.json'));
  });
  await store.discard(files.model);
  return prepared;
}
