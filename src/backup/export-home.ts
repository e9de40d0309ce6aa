import { readFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { OnProgress } from '../db/copy/copy-data.ts';
import { openDatabase } from '../db/open-database.ts';
import { checkPlace, type Place } from '../db/place.ts';
import { personalityFiles } from '../settings/personality-files.ts';
import type { Settings } from '../settings/settings.ts';
import { exportedData } from './exported-data.ts';
import { inDraftFolder } from './in-draft-folder.ts';
import { jsonPieces } from './json-pieces.ts';
import { openStored } from './open-stored.ts';
import { saveDatabase } from './save-database.ts';
import { secretHider } from './secret-hider.ts';

const PIECE_CHARACTERS = 1 << 16;
/** The tables that make an export long. */
const COUNTED = ['messages', 'sessions', 'runs', 'run_steps', 'visitor_messages', 'notifications', 'facts'];

/** `folder` holds the SQLite file, which is the home's own or a copy. */
async function* piecesFrom(
  folder: string,
  home: string,
  settings: Settings,
  progress: OnProgress,
): AsyncIterable<string> {
  const sqlite = openStored(folder);
  try {
    // Brings the format up to date, or refuses a newer one.
    await (await openDatabase(folder)).destroy();
    sqlite.exec('BEGIN');
    const hide = secretHider(sqlite, settings);
    const stringify = (value: unknown, spaces?: number): string =>
      JSON.stringify(value, (_, inner) => (typeof inner === 'string' ? hide(inner) : inner), spaces);
    const counts = COUNTED.map((table) => `(select count(*) from ${table})`);
    const total = sqlite
      .prepare(`select 1 + ${counts.join(' + ')}`)
      .pluck()
      .get() as number;
    let done = 0;
    const { preferences, text_settings } = settings.view();
    const personalities = [...personalityFiles(home)].map(([name, path]) => ({
      name,
      text: readFileSync(path, 'utf8'),
    }));
    const document = {
      format: 1,
      exported_at: new Date().toISOString(),
      settings: { ...preferences, ...text_settings },
      personalities: personalities.values(),
      ...exportedData(sqlite, () => done++),
    };

    let text = '';
    for (const piece of jsonPieces(document, stringify)) {
      text += piece;
      if (text.length < PIECE_CHARACTERS) continue;
      progress('Exporting', Math.min(1, done / total));
      yield text;
      text = '';
      // Lets Ctrl-C through when the output never has to wait.
      await setImmediate();
    }
    yield `${text}\n`;
  } finally {
    sqlite.close();
  }
}

/** Has `write` take the owner's data at one moment, as the pieces of one JSON document. Memory does not grow with it. */
export async function exportHome(
  place: Place,
  settings: Settings,
  progress: OnProgress,
  write: (pieces: AsyncIterable<string>) => Promise<void>,
): Promise<void> {
  const { home } = place;
  checkPlace(place);
  if (!place.databaseUrl) return write(piecesFrom(home, home, settings, progress));
  async function* fromCopy(folder: string): AsyncIterable<string> {
    await saveDatabase(place, folder, progress);
    yield* piecesFrom(folder, home, settings, progress);
  }
  await inDraftFolder(home, (folder) => write(fromCopy(folder)));
}
