import { FRAME_MS } from './turn-taking.ts';

/** Frames this far below the speaker's loud ones may be someone else's. */
const BELOW_DB = 10.5;
/** Once others are known to be talking, their loudest syllables must not pass for the speaker's. */
const BELOW_OVER_TALK_DB = 7.5;
/** The speaker's level is that of the fourth loudest frame, so that one knock does not set it. */
const LOUDEST_KEPT = 4;
/** Nobody trails off for this long. */
const FAINT_FRAMES = 1100 / FRAME_MS;
/** After a real silence, whoever speaks next may do so at any level. */
const SILENT_FRAMES = 900 / FRAME_MS;
/** Talk in the background has pauses of its own. One who was taken for it waits longer than this to try again. */
const SILENT_AFTER_TALK_FRAMES = 2500 / FRAME_MS;

/**
 * Lets a turn end, and its reply finish, although other people go on talking in the background: speech that stays far
 * below the level of the one who spoke, with no silence in between, counts as silence. Takes each frame with its
 * probability of speech.
 */
export function createForeground(): (samples: Float32Array, probability: number) => number {
  let loudest: number[] = [];
  let faint = 0;
  let silent = 0;
  let othersTalk = false;
  return (samples, probability) => {
    silent = probability < 0.5 ? silent + 1 : 0;
    if (silent > (othersTalk ? SILENT_AFTER_TALK_FRAMES : SILENT_FRAMES)) {
      loudest = [];
      othersTalk = false;
    }
    const level = 10 * Math.log10(samples.reduce((sum, sample) => sum + sample * sample, 1e-9));
    if (silent === 0) loudest = [...loudest, level].sort((a, b) => b - a).slice(0, LOUDEST_KEPT);
    const belowDb = faint > FAINT_FRAMES && othersTalk ? BELOW_OVER_TALK_DB : BELOW_DB;
    faint = level < (loudest[LOUDEST_KEPT - 1] ?? Number.NEGATIVE_INFINITY) - belowDb ? faint + 1 : 0;
    if (faint <= FAINT_FRAMES) return probability;
    othersTalk ||= silent === 0;
    return 0;
  };
}
