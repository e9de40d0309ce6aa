import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const YUMII_FILES = {
  config: 'config.json',
  auth: 'auth.json',
  chats: join('memory', 'yumii.db'),
  facts: join('memory', 'store.db'),
};

export const defaultYumiiFolder = (): string => join(homedir(), '.yumii');

/** The folder, if it holds anything to import. That it exists says nothing: Beckon writes its port there. */
export function findYumii(folder = defaultYumiiFolder()): string | undefined {
  return Object.values(YUMII_FILES).some((file) => existsSync(join(folder, file))) ? folder : undefined;
}
