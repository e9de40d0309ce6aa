import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

/** Signals pour in and sites are indexed, until the function that this gives is called. That says how much was done. */
export function startLoad(url: string, sitePort: number, signalsPerSecond: number): () => Promise<string> {
  const start = performance.now();
  const child = fork(join(import.meta.dirname, 'load-process.ts'), [url, String(sitePort), String(signalsPerSecond)]);
  return async () => {
    if (!child.connected) throw new Error('The load stopped before the turns were over.');
    child.send('report');
    const [{ signals, pages }] = await once(child, 'message');
    child.disconnect();
    const seconds = (performance.now() - start) / 1000;
    return `${Math.round(signals / seconds)} signals accepted and ${(pages / seconds).toFixed(1)} pages read a second`;
  };
}
