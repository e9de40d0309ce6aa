import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Need } from './needs.ts';

export interface StoredModel {
  /** Its path within the folder of models, with forward slashes. */
  name: string;
  path: string;
  /** Beckon makes the folders. A file is `downloaded` if its receipt is beside it, and otherwise the user's own. */
  kind: 'folder' | 'downloaded' | 'unfinished' | 'placed';
  bytes: number;
  used_for: string[];
}

/** A lock is touched every second while its download or conversion goes on. */
const LOCK_FRESH_MS = 10_000;
const MADE_FOLDER = /^(derived\/[^/]+|engines\/[^/]+-[\da-f]{12}(\.draft-[^/]+)?)$/;

function bytesIn(path: string): number {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry?.isDirectory()) return entry?.size ?? 0;
  return readdirSync(path).reduce((sum, name) => sum + bytesIn(join(path, name)), 0);
}

export const nameIn = (dir: string, path: string): string => relative(dir, path).replaceAll(sep, '/');

/** What the folder of models holds, and whether something is being added to it right now. */
export function storedModels(dir: string, needs: Need[]): { models: StoredModel[]; busy: boolean } {
  const models: StoredModel[] = [];
  let busy = false;

  function visit(path: string): void {
    const name = nameIn(dir, path);
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (!entry || name.endsWith('.downloaded')) return;
    const add = (kind: StoredModel['kind']): void => {
      const used_for = needs.filter(({ paths }) => paths.includes(path)).map(({ role }) => role);
      models.push({ name, path, kind, bytes: bytesIn(path), used_for });
    };
    if (!entry.isDirectory()) {
      if (existsSync(`${path}.downloaded`)) add('downloaded');
      else add(name.endsWith('.part') && name.split('/').length > 2 ? 'unfinished' : 'placed');
    } else if (name.endsWith('.lock')) busy ||= Date.now() - entry.mtimeMs < LOCK_FRESH_MS;
    else if (MADE_FOLDER.test(name)) add('folder');
    else visitAll(path);
  }

  function visitAll(folder: string): void {
    for (const name of readdirSync(folder).sort()) visit(join(folder, name));
  }

  if (existsSync(dir)) visitAll(dir);
  return { models, busy };
}
