import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { rename, rm, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ReportProgress } from './activity.ts';
import { diskAdvice } from './disk-advice.ts';
import { type Hub, type HubFile, ModelUnavailable } from './hub.ts';

export interface Patience {
  /** A connection that is silent for this long is given up. */
  stallMs: number;
  /** The wait before each new try. A try that gets further than any before starts the list again. */
  retryMs: number[];
}

interface Download {
  hub: Hub;
  file: HubFile;
  target: string;
  patience: Patience;
  signal: AbortSignal;
  report: ReportProgress;
}

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
const partOf = (target: string): string => `${target}.part`;

/** Resumes into `<target>.part`, which becomes `target` only once its size and checksum are right. */
export async function download(job: Download): Promise<void> {
  let furthest = sizeOf(partOf(job.target));
  for (let failures = 0; ; failures++) {
    try {
      return await attempt(job);
    } catch (error) {
      const reached = sizeOf(partOf(job.target));
      if (reached > furthest) [furthest, failures] = [reached, 0];
      const waitMs = job.patience.retryMs[failures];
      if (waitMs === undefined || error instanceof ModelUnavailable || diskAdvice(error)) throw error;
      await sleep(waitMs, undefined, { signal: job.signal });
    }
  }
}

async function attempt({ hub, file, target, patience, report, signal: closed }: Download): Promise<void> {
  const part = partOf(target);
  const stalled = new AbortController();
  const watchdog = setTimeout(() => stalled.abort(new Error('the connection stalled')), patience.stallMs);
  const signal = AbortSignal.any([closed, stalled.signal]);
  try {
    const { size, checksum: hubChecksum } = await hub.describe(file, signal);
    const checksum = file.sha256?.toLowerCase() ?? hubChecksum;
    // Without a checksum, nothing would show that the kept bytes are of another version.
    let done = checksum && sizeOf(part) <= size ? sizeOf(part) : 0;
    report(done, size);
    if (done < size || size === 0) {
      await requireSpace(dirname(target), size - done);
      const response = await hub.read(file, done, signal);
      if (response.status !== 206) done = 0;
      const sink = createWriteStream(part, { flags: done > 0 ? 'r+' : 'w', start: done, flush: true });
      let cutOff: unknown;
      // A broken connection ends the stream normally, so that every byte received is written and kept.
      await pipeline(async function* () {
        try {
          for await (const chunk of response.body ?? []) {
            watchdog.refresh();
            done += chunk.length;
            yield chunk;
            if (done > size) return;
            report(done, size);
          }
        } catch (error) {
          cutOff = error;
        }
      }, sink);
      if (done < size) throw signal.reason ?? new Error('the download was cut off', { cause: cutOff });
    }
    if (done > size || (checksum && checksum !== (await digest(part, size, checksum, closed)))) {
      await rm(part, { force: true });
      throw new Error('the bytes received do not match its checksum');
    }
    await rename(part, target);
  } finally {
    clearTimeout(watchdog);
  }
}

async function requireSpace(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network drives report no blocks at all.
  if (blocks > 0 && bavail * bsize < bytes) {
    throw Object.assign(new Error(`it needs ${Math.ceil(bytes / 1e6)} MB more`), { code: 'ENOSPC' });
  }
}

async function digest(path: string, size: number, like: string, signal: AbortSignal): Promise<string> {
  const hash = like.length === 40 ? createHash('sha1').update(`blob ${size}\0`) : createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20, signal })) hash.update(chunk);
  return hash.digest('hex');
}
