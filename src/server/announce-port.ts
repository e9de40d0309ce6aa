import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Logger } from 'pino';
import writeFileAtomic from 'write-file-atomic';

/** Writes the port where clients of the local API look for it. Beckon works without the file, so a failure only warns. */
export function announcePort(portFile: string, port: number, log: Logger): void {
  try {
    mkdirSync(dirname(portFile), { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(portFile, String(port), { mode: 0o600 });
  } catch (error) {
    log.warn(`Could not write ${portFile}, so scripts will not find the port there: ${(error as Error).message}`);
  }
}
