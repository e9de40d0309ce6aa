// Preloaded into each of Beckon's processes, since only a process itself can collect its garbage and count its handles.
import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import type { Sample } from './growth.ts';

const { SOAK_SAMPLES: file, SOAK_EVERY_MS: everyMs } = process.env;

function sample(path: string): void {
  // Buffers that one collection finds dead are freed by the next.
  globalThis.gc?.();
  globalThis.gc?.();
  const { rss, heapUsed, external } = process.memoryUsage();
  const { libuv } = process.report.getReport() as { libuv: unknown[] };
  const timers = process.getActiveResourcesInfo().filter((type) => type === 'Timeout');
  const line: Sample = {
    name: `${process.send ? process.argv[2] : 'server'} (${process.pid})`,
    at: Date.now(),
    residentMb: rss / 1e6,
    heapMb: (heapUsed + external) / 1e6,
    handles: libuv.length + timers.length,
    files: existsSync('/dev/fd') ? readdirSync('/dev/fd').length : 0,
  };
  appendFileSync(path, `${JSON.stringify(line)}\n`);
}

if (file && isMainThread) {
  // Otherwise each report looks up the name of every socket's peer.
  Object.assign(process.report, { excludeNetwork: true });
  setInterval(sample, Number(everyMs), file).unref();
}
