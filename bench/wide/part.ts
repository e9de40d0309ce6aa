import type { Site } from './open-site.ts';
import type { Ids } from './things.ts';
import type { Time } from './timings.ts';

/** What each part of the benchmark is given, for one home. */
export interface Part {
  /** Starts Beckon on a fresh copy of the home, with the stand-in model unless told otherwise. */
  start(model?: 'embedded'): Promise<{ site: Site; time: Time }>;
  ids: Ids;
  /** The stand-in model's address. */
  mind: string;
}
