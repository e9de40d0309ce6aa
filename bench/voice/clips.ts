import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readWav } from '../../test/support/wav.ts';
import { replyFor } from './replies.ts';

const entry = z.object({
  file: z.string(),
  group: z.string(),
  text: z.string(),
  dataset: z.string().default(''),
  speech_end_ms: z.number().nullable(),
});

const GROUPS = ['sentences', 'pauses', 'short', 'noise'] as const;

export interface Clip {
  file: string;
  group: (typeof GROUPS)[number];
  dataset: string;
  text: string;
  audio: Float32Array;
  /** For a noise, the end of the clip. */
  speechEndMs: number;
  /** What the scripted model answers. */
  reply: string;
}

/** The English clips and the noises. With `sentences`, that many of those and the same share of each other group. */
export function loadClips(folder: string, sentences = Number.POSITIVE_INFINITY): Clip[] {
  const lines = readFileSync(join(folder, 'manifest.jsonl'), 'utf8').trim().split('\n');
  const groups = Object.groupBy(
    lines.map((line) => entry.parse(JSON.parse(line))),
    ({ group }) => group,
  );
  return GROUPS.flatMap((group) => {
    const all = groups[group] ?? [];
    return evenly(all, Math.ceil((all.length * sentences) / (groups.sentences?.length ?? 1))).map(
      ({ file, dataset, text, speech_end_ms }, turn) => {
        const audio = readWav(join(folder, file));
        return {
          file,
          group,
          dataset,
          text,
          audio,
          speechEndMs: speech_end_ms ?? audio.length / 16,
          reply: replyFor(turn),
        };
      },
    );
  });
}

function evenly<T>(items: T[], count: number): T[] {
  return count < items.length ? items.filter((_, i) => (i * count) % items.length < count) : items;
}
