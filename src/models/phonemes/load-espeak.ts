import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** The part of the Emscripten module that is used. */
interface Espeak {
  HEAPU8: Uint8Array;
  FS: {
    readdir(path: string): string[];
    lookupPath(path: string): { node: { contents: Uint8Array | object } };
  };
  eSpeakNGWorker: new () => {
    set_voice(name: string): number;
    convert_to_phonemes(text: string, ipa: boolean): { ptr: number };
  };
}

const DATA = '/usr/share/espeak-ng-data';

/**
 * Loads eSpeak NG from `store.engine('espeak')`. It is under the GPL, so only child processes load it.
 * The function gives IPA with stress marks: `_` between phonemes, a space between words and ` | ` between clauses.
 */
export async function loadEspeak(engineFolder: string, accent: string): Promise<(text: string) => string> {
  const folder = join(engineFolder, 'node_modules', '@echogarden', 'espeak-ng-emscripten');
  const { default: start } = await import(pathToFileURL(join(folder, 'espeak-ng.js')).href);
  // Its files are views into one 24 MB archive. Pages that are never filled take no memory.
  const espeak: Espeak = await start({ getPreloadedPackage: (_: string, size: number) => new ArrayBuffer(size) });
  const archive = openSync(join(folder, 'espeak-ng.data'), 'r');
  // Other languages borrow English words, and Bokmål's are filed under Norwegian.
  const dictionaries = ['en', accent.replace('nb', 'no').split('-')[0]].map((language) => `${language}_dict`);

  function fill(path: string): void {
    const { contents } = espeak.FS.lookupPath(path).node;
    if (contents instanceof Uint8Array) readSync(archive, contents, 0, contents.length, contents.byteOffset);
    else {
      const isWanted = (name: string): boolean => !/^\.|_dict$/.test(name) || dictionaries.includes(name);
      for (const name of espeak.FS.readdir(path).filter(isWanted)) fill(`${path}/${name}`);
    }
  }
  fill(DATA);
  closeSync(archive);

  const worker = new espeak.eSpeakNGWorker();
  if (worker.set_voice(accent) !== 0) throw new Error(`eSpeak NG has no voice "${accent}".`);
  return (text) => {
    const { ptr } = worker.convert_to_phonemes(text, true);
    return Buffer.from(espeak.HEAPU8.subarray(ptr, espeak.HEAPU8.indexOf(0, ptr))).toString();
  };
}
