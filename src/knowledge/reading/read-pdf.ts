import { getDocumentProxy } from 'unpdf';
import type { Contents } from './formats.ts';
import { meterUnpacking, type UnpackingMeter } from './meter-unpacking.ts';
import { pdfBlocks, type Run } from './pdf-blocks.ts';
import { Unreadable } from './unreadable.ts';

type Page = Awaited<ReturnType<Awaited<ReturnType<typeof getDocumentProxy>>['getPage']>>;
type TextContent = Awaited<ReturnType<Page['getTextContent']>>;

/** Takes a page's text as it is found, so that one with no end of it is given up early. */
async function readItems(page: Page, meter: UnpackingMeter): Promise<TextContent['items']> {
  const batches: TextContent['items'][] = [];
  const stream: ReadableStream<TextContent> = page.streamTextContent();
  // pdf.js stops when nothing more is taken, whereas cancelling can hang it.
  for await (const { items } of stream.values({ preventCancel: true })) {
    for (const item of items) meter.countText('str' in item ? item.str : '');
    meter.check();
    batches.push(items);
  }
  meter.check();
  meter.turnPage();
  return batches.flat();
}

async function readPages(bytes: Uint8Array, meter: UnpackingMeter): Promise<Contents> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    if (error.name !== 'PasswordException') throw error;
    throw new Unreadable('This PDF is protected by a password. Save a copy without one.');
  });
  try {
    const pages: Run[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const items = await readItems(page, meter);
      const upright = page.getViewport({ scale: 1 });
      pages.push(
        items.flatMap((item) => {
          if (!('str' in item)) return [];
          const [, , c, d, ...origin] = item.transform as [number, number, number, number, number, number];
          const [x, down] = upright.convertToViewportPoint(...origin) as [number, number];
          return { text: item.str, x, y: -down, width: item.width, size: Math.round(Math.hypot(c, d) * 2) / 2 || 1 };
        }),
      );
      page.cleanup();
    }
    const blank = pages.flatMap((runs, index) => (runs.some(({ text }) => text.trim()) ? [] : index + 1));
    if (blank.length === pages.length) {
      throw new Unreadable('This PDF has no text: it is probably a scan. Run it through text recognition (OCR) first.');
    }
    const listed = blank.slice(0, 20).join(', ') + (blank.length > 20 ? '…' : '');
    return {
      blocks: pdfBlocks(pages),
      warnings: blank.length ? [`These pages have no text, and may be scans: ${listed}.`] : [],
    };
  } finally {
    // Not awaited, since it waits for ever for a page that was given up.
    pdf.loadingTask.destroy().catch(() => {});
  }
}

export async function readPdf(bytes: Uint8Array): Promise<Contents> {
  const meter = meterUnpacking(bytes.length);
  try {
    return await readPages(bytes, meter);
  } catch (error) {
    // A stream that was cut short looks like damage.
    meter.check();
    throw error;
  } finally {
    meter.stop();
  }
}
