import { Unreadable } from './unreadable.ts';

export interface UnpackingMeter {
  /** Fails if a limit has been passed. pdf.js reads on past a stream that fails, so its own errors do not tell. */
  check(): void;
  /** Counts a run of text, which costs far more to read than its bytes do to unpack. */
  countText(text: string): void;
  /** Adds a page's allowance: what pages share, such as a letterhead, is unpacked anew for each. */
  turnPage(): void;
  stop(): void;
}

/** The base class of pdf.js's own decoders. */
interface DecodeStream {
  buffer: Uint8Array;
  ensureBuffer(size: number): Uint8Array;
}

const MB = 2 ** 20;
const MAX_STREAM_BYTES = 128 * MB;
const MAX_FILE_BYTES = 400 * MB;
const FREE_BYTES = 32 * MB;
const BYTES_A_PAGE = MB / 2;
/** In characters, of which a run counts for at least `RUN_CHARACTERS`. */
const MAX_PAGE_TEXT = 1_000_000;
const TEXT_A_PAGE = 10_000;
const RUN_CHARACTERS = 10;
/** Real text and drawings shrink to between a third and a tenth. */
const MAX_RATIO = 20;
/** The constructor of `DecodeStream` assigns this field. */
const TELLTALE = '_rawMinBufferLength';

/** Counts more bytes of a stream that now has `total`. False once a limit is passed. */
let admit: ((more: number, total: number) => boolean) | undefined;

class MeteredDecompression {
  readonly readable: ReadableStream<Uint8Array>;
  readonly writable: DecompressionStream['writable'];

  constructor(format: ConstructorParameters<typeof DecompressionStream>[0]) {
    const { readable, writable } = new NativeDecompression(format);
    const chunks: Uint8Array[] = [];
    let total = 0;
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        total += chunk.length;
        // It ends quietly and empty, since after an error pdf.js would start again with its own decoder.
        if (admit?.(chunk.length, total) === false) controller.terminate();
        else chunks.push(chunk);
      },
      flush(controller) {
        for (const chunk of chunks) controller.enqueue(chunk);
      },
    });
    this.readable = readable.pipeThrough(meter);
    this.writable = writable;
  }
}

const NativeDecompression = DecompressionStream;
let hasFoundDecoders = false;

/** pdf.js has no limit of its own and does not export its decoders, so their class is caught as the first is made. */
function catchDecoders(): void {
  Object.defineProperty(Object.prototype, TELLTALE, {
    configurable: true,
    set(this: Record<string, unknown>, value: unknown) {
      Reflect.deleteProperty(Object.prototype, TELLTALE);
      this[TELLTALE] = value;
      hasFoundDecoders = true;
      let base = Object.getPrototypeOf(this);
      while ('ensureBuffer' in Object.getPrototypeOf(base)) base = Object.getPrototypeOf(base);
      const { ensureBuffer } = base as DecodeStream;
      base.ensureBuffer = function (this: DecodeStream, size: number): Uint8Array {
        // A buffer at least doubles when it grows.
        const more = size > this.buffer.length ? Math.max(size - this.buffer.length, this.buffer.length) : 0;
        if (more && admit?.(more, size) === false) throw new RangeError('The stream is over the limit.');
        return ensureBuffer.call(this, size);
      };
    },
  });
}

/**
 * Limits what pdf.js unpacks, for one file at a time. Counting as it decodes covers encrypted and twice-packed streams,
 * which a look at the file would miss, and leaves out pictures, which are never unpacked.
 */
export function meterUnpacking(fileBytes: number): UnpackingMeter {
  let left = Math.min(MAX_FILE_BYTES, FREE_BYTES + MAX_RATIO * fileBytes);
  let textLeft = MAX_PAGE_TEXT + MAX_RATIO * fileBytes;
  let pageText = 0;
  let isOver = false;
  admit = (more, total) => {
    left -= more;
    isOver ||= left < 0 || total > MAX_STREAM_BYTES;
    return !isOver;
  };
  globalThis.DecompressionStream = MeteredDecompression as typeof DecompressionStream;
  if (!hasFoundDecoders) catchDecoders();
  return {
    check() {
      if (!isOver) return;
      throw new Unreadable(
        'This PDF unpacks to far more than its size, and is over the limit. Print it to a new PDF, or split it into smaller files.',
      );
    },
    countText(text) {
      pageText += Math.max(RUN_CHARACTERS, text.length);
      isOver ||= pageText > Math.min(MAX_PAGE_TEXT, textLeft);
    },
    turnPage() {
      textLeft += TEXT_A_PAGE - pageText;
      pageText = 0;
      left += BYTES_A_PAGE;
    },
    stop() {
      admit = undefined;
      globalThis.DecompressionStream = NativeDecompression;
      Reflect.deleteProperty(Object.prototype, TELLTALE);
    },
  };
}
