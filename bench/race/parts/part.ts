import type { Clip } from '../../voice/clips.ts';
import type { Field } from '../open-field.ts';
import type { Save } from '../results.ts';
import type { Setup } from '../setups.ts';

export interface Race {
  clips: Clip[];
  setups: Setup[];
  field: Field;
  save: Save;
}

/** Measures some rows of the table, for those of the race's set-ups that they concern. */
export type Part = (race: Race) => Promise<void>;
