export const WAV_ENCODINGS = { pcm: 1, float: 3, aLaw: 6, muLaw: 7 };

export interface WavLayout {
  encoding: number;
  channels: number;
  rate: number;
  bits: number;
  frameBytes: number;
  /** Where the samples lie in the file. */
  start: number;
  bytes: number;
}

const EXTENSIBLE = 0xfffe;
const MAX_CHUNKS = 1000;

function formatOf(view: DataView): Omit<WavLayout, 'start' | 'bytes'> {
  const short = (at: number): number => view.getUint16(at, true);
  const encoding = short(short(0) === EXTENSIBLE ? 24 : 0);
  return { encoding, channels: short(2), rate: view.getUint32(4, true), frameBytes: short(12), bits: short(14) };
}

/** Reads the headers of a WAV file of `size` bytes, or gives nothing. `fill` copies as much as there is from a position. */
export function wavLayout(
  size: number,
  fill: (target: Uint8Array, position: number) => unknown,
): WavLayout | undefined {
  function read(position: number, length: number): { text: string; view: DataView } {
    const bytes = new Uint8Array(length);
    fill(bytes, position);
    return { text: String.fromCharCode(...bytes), view: new DataView(bytes.buffer) };
  }

  if (!/^(RIFF|RF64).{4}WAVE$/s.test(read(0, 12).text)) return undefined;
  let format: DataView | undefined;
  for (let at = 12, count = 0; at + 8 <= size && count < MAX_CHUNKS; count++) {
    const { text, view } = read(at, 8);
    const [stated, start] = [view.getUint32(4, true), at + 8];
    if (text.startsWith('fmt ')) format = read(start, 26).view;
    // A recorder that writes to a pipe, or is cut off, leaves the size at nothing or at its greatest.
    const bytes = stated === 0 || stated === 0xffff_ffff ? size - start : Math.min(stated, size - start);
    if (text.startsWith('data')) return format && { ...formatOf(format), start, bytes };
    at = start + stated + (stated % 2);
  }
  return undefined;
}
