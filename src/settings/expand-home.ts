import { homedir } from 'node:os';
import { resolve } from 'node:path';

/** The absolute form of a path from a setting, which no shell has seen and so may still begin with `~`. */
export const expandHome = (path: string): string => resolve(path.replace(/^~(?=[/\\])/, homedir));
