import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openSite } from './open-site.ts';
import { plantPast, plantVectors } from './plant-past.ts';
import { furnish, type Ids } from './things.ts';

export interface PlantedHomes {
  homes: { empty: string; large: string };
  /** The same in both. */
  ids: Ids;
}

const WEEK_MS = 7 * 86_400_000;

function versionOfPlanting(): string {
  const migrations = join(import.meta.dirname, '../../src/db/migrations');
  const files = [
    ...readdirSync(migrations).map((name) => join(migrations, name)),
    ...['plant-past.ts', 'things.ts'].map((name) => join(import.meta.dirname, name)),
  ];
  const hash = createHash('sha256').update(String(Math.floor(Date.now() / WEEK_MS)));
  for (const file of files) hash.update(readFileSync(file));
  return hash.digest('hex');
}

/** Plants the two homes, or finds them from an earlier run. */
export async function plantedHomes(mind: string): Promise<PlantedHomes> {
  const folder = join(tmpdir(), 'beckon-wide-homes');
  const homes = { empty: join(folder, 'empty'), large: join(folder, 'large') };
  const record = join(folder, `${versionOfPlanting()}.json`);
  if (existsSync(record)) return { homes, ids: JSON.parse(readFileSync(record, 'utf8')) };

  console.error(`Planting the homes in ${folder}, where later runs will find them.`);
  rmSync(folder, { recursive: true, force: true });
  const first = await openSite(undefined, mind);
  const ids = await furnish(first, mind);
  await first.stop();
  for (const home of Object.values(homes)) cpSync(first.home, home, { recursive: true });

  plantPast(homes.large, ids);
  const second = await openSite(homes.large, mind);
  // A search waits until every message is in the index of words.
  await second.call('GET /api/search?q=garden');
  await second.stop();
  rmSync(homes.large, { recursive: true });
  cpSync(second.home, homes.large, { recursive: true });
  plantVectors(homes.large);
  writeFileSync(record, JSON.stringify(ids));
  return { homes, ids };
}
