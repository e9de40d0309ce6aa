import { getDocumentProxy } from 'unpdf';
import type { Contents } from './formats.ts';
import { meterUnpacking, type UnpackingMeter } from './meter-unpacking.ts';
import { pdfBlocks, type Run } from './pdf-blocks.ts';
import { Unreadable } from './unreadable.ts';

async function readPages(bytes: Uint8Array, meter: UnpackingMeter): Promise<Contents> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    if (error.name !== 'PasswordException') throw error;
    throw new Unreadable('This PDF is protected by a password. Save a copy without one.');
  });
  try {
    const pages: Run[][] = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      const page = await pdf.getPage(number);
      const { items } = await page.getTextContent();
      meter.check();
      meter.turnPage();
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
    await pdf.loadingTask.destroy();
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
