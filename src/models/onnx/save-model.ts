import { open, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { encodeModel, type ModelProto } from './model-proto.ts';

/** Windows maps files at multiples of this. */
const MAPPING_BYTES = 65_536;

/** Large constants go to `<path>.data`, which the runtime maps into memory instead of parsing. Unused ones are left out. */
export async function saveModel({ irVersion, opsetImport, graph }: ModelProto, path: string): Promise<void> {
  const used = new Set(graph.node.flatMap(({ input }) => input));
  const initializer = graph.initializer.filter(({ name }) => used.has(name)).map((tensor) => ({ ...tensor }));
  const file = await open(`${path}.data`, 'w');
  let offset = 0;
  try {
    for (const tensor of initializer) {
      const { rawData } = tensor;
      if (!rawData || rawData.length < MAPPING_BYTES) continue;
      const { length } = rawData;
      const padding = new Uint8Array(-length & (MAPPING_BYTES - 1));
      await writeFile(file, [rawData, padding]);
      const place = Object.entries({ location: `${basename(path)}.data`, offset, length });
      tensor.externalData = place.map(([key, value]) => ({ key, value: String(value) }));
      tensor.dataLocation = 1;
      tensor.rawData = undefined;
      offset += length + padding.length;
    }
  } finally {
    await file.close();
  }
  await writeFile(path, encodeModel({ irVersion, opsetImport, graph: { ...graph, initializer } }));
}
