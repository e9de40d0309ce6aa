import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { dataDir } from '../../test/support/folders.ts';
import { readWav } from '../../test/support/wav.ts';
import { replyFor } from './replies.ts';

const entry = z.object({
  file: z.string(),
  group: z.string(),
  text: z.string(),
  dataset: z.string().default(''),
  speech_start_ms: z.number().nullable(),
  speech_end_ms: z.number().nullable(),
});

const ENGLISH_AND_NOISE = ['sentences', 'pauses', 'short', 'noise'] as const;
export const ALL_GROUPS = [...ENGLISH_AND_NOISE, 'languages'] as const;
export type Group = (typeof ALL_GROUPS)[number];

export interface Clip {
  file: string;
  group: Group;
  dataset: string;
  text: string;
  audio: Float32Array;
  speechStartMs: number;
  /** For a noise, the end of the clip. */
  speechEndMs: number;
  /** What the scripted model answers. It is the same however many clips are loaded. */
  reply: string;
}

export function findSpeech(): string {
  const folder = join(dataDir ?? join(import.meta.dirname, '../../../shared/data'), 'speech');
  if (!existsSync(folder)) throw new Error('Set BECKON_TEST_DATA to a folder that holds speech/manifest.jsonl.');
  return folder;
}

/** With `sentences`, that many of those and the same share of each other group. */
export function loadClips(
  folder: string,
  sentences = Number.POSITIVE_INFINITY,
  wanted: readonly Group[] = ENGLISH_AND_NOISE,
): Clip[] {
  const lines = readFileSync(join(folder, 'manifest.jsonl'), 'utf8').trim().split('\n');
  const entries = lines.map((line) => entry.parse(JSON.parse(line)));
  const clips = wanted
    .flatMap((group) => entries.filter((one) => one.group === group).map((one) => ({ ...one, group })))
    .map(({ speech_start_ms, speech_end_ms, ...clip }, turn) => {
      const audio = readWav(join(folder, clip.file));
      const speechEndMs = speech_end_ms ?? audio.length / 16;
      return { ...clip, audio, speechStartMs: speech_start_ms ?? 0, speechEndMs, reply: replyFor(turn) };
    });
  return wanted.flatMap((group) => {
    const all = inGroups(clips, group);
    return evenly(all, Math.ceil((all.length * sentences) / inGroups(clips, 'sentences').length));
  });
}

export const inGroups = <T extends { group: Group }>(items: T[], ...groups: Group[]): T[] =>
  items.filter(({ group }) => groups.includes(group));

/** So many of the items, evenly spaced: the same ones in every run. */
export function evenly<T>(items: T[], count: number): T[] {
  return count < items.length ? items.filter((_, i) => (i * count) % items.length < count) : items;
}
