import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gainFor } from './finish-audio.ts';

/** Every language can say numbers. */
const SAMPLE = '19, 4. 120 56.';
const WARM_UP = 'Hello 4.';

/**
 * Warms a voice up, and gives the gain that brings it to the common level. That takes seconds of speech to measure, so it
 * is kept in the voice's folder.
 */
export async function settleGain(
  folder: string,
  render: (text: string) => AsyncIterable<Float32Array>,
): Promise<number> {
  const path = join(folder, 'gain.json');
  const kept: unknown = await readFile(path, 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (typeof kept === 'number') {
    for await (const _ of render(WARM_UP)) break;
    return kept;
  }
  const gain = gainFor(await Array.fromAsync(render(SAMPLE)));
  // The folder may be read-only, and then the gain is measured at each start.
  await writeFile(path, JSON.stringify(gain)).catch(() => {});
  return gain;
}
