import { unzipSync } from 'fflate';
import { Unreadable } from './unreadable.ts';

export interface Zip {
  names: string[];
  /** Undefined if there is no such file. */
  read(name: string): Uint8Array | undefined;
}

const MAX_XML_MB = 400;

/** Opens an Office file, unless its text would swell past the limit. Pictures are never unpacked. */
export function openZip(bytes: Uint8Array): Zip {
  const names: string[] = [];
  let size = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      names.push(name);
      if (/\.(xml|rels)$/i.test(name)) size += originalSize;
      return false;
    },
  });
  if (size > MAX_XML_MB * 2 ** 20) {
    throw new Unreadable(`It unpacks to over the limit of ${MAX_XML_MB} MB. Split it into smaller files.`);
  }
  const read = (wanted: string): Uint8Array | undefined =>
    Object.values(unzipSync(bytes, { filter: ({ name }) => name.toLowerCase() === wanted.toLowerCase() }))[0];
  return { names, read };
}
