/** A backup is a gzipped tar file of these, under the names that they have in the home, and of a manifest. */
export const DATABASE = 'beckon.db';
export const SETTINGS_FILES = ['config.json', 'auth.json'];
export const PERSONALITIES = 'personalities';

export const MANIFEST = 'beckon-backup.json';
/** Raise it when an older Beckon could no longer restore all that a backup holds. */
export const FORMAT = 1;

export interface Manifest {
  format: number;
  created_at: string;
}

/** Says which step is under way, and how much of it is done if that is known. */
export type OnProgress = (stage: string, done?: number) => void;

/** A time that can stand in a file's name on any system. */
export const nameStamp = (): string => new Date().toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '');
