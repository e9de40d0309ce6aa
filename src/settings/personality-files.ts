import { existsSync, readdirSync } from 'node:fs';
import { join, parse } from 'node:path';

/** The owner's own personalities: each text file in `personalities`, by its name. */
export function personalityFiles(home: string): Map<string, string> {
  const folder = join(home, 'personalities');
  const names = existsSync(folder) ? readdirSync(folder).sort() : [];
  return new Map(
    names.filter((name) => /^[^.].*\.(txt|md)$/i.test(name)).map((name) => [parse(name).name, join(folder, name)]),
  );
}
