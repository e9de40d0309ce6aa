/** A backup is a gzipped tar file of a SQLite database, of these under the names that they have in the home, and of a manifest. */
export const SETTINGS_FILES = ['config.json', 'auth.json'];
export const PERSONALITIES = 'personalities';

export const MANIFEST = 'beckon-backup.json';
/** Raise it when an older Beckon could no longer restore all that a backup holds. */
export const FORMAT = 1;

export interface Manifest {
  format: number;
  created_at: string;
}

/** A time that can stand in a file's name on any system. */
export const nameStamp = (): string => new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');

export type { OnProgress } from '../db/copy/copy-data.ts';
