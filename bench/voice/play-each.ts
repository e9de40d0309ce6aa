import type { Clip } from './clips.ts';

/** Plays the clips one at a time, with progress on standard error. */
export async function playEach<T>(
  phase: string,
  clips: Clip[],
  play: (clip: Clip, index: number) => Promise<T>,
): Promise<T[]> {
  const results: T[] = [];
  for (const [index, clip] of clips.entries()) {
    if (index % 10 === 0) console.error(`${phase}: clip ${index + 1} of ${clips.length}`);
    results.push(await play(clip, index));
  }
  return results;
}
