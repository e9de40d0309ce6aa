import { constants, getPriority, setPriority } from 'node:os';
import { Worker } from 'node:worker_threads';
import { serveInference } from '../../models/inference/serve-inference.ts';
import { readerMethods } from './reader-methods.ts';

// A thread of its own, because a parser holds the main one. A heap limit would not count what is unpacked into buffers.
const WATCHDOG = `
  const { maxBytes, parent } = require('node:worker_threads').workerData;
  setInterval(() => {
    if (process.memoryUsage.rss() > maxBytes || process.ppid !== parent) process.kill(process.pid, 'SIGKILL');
  }, 25);
`;

serveInference(async ({ maxBytes }: { maxBytes: number }) => {
  new Worker(WATCHDOG, { eval: true, workerData: { maxBytes, parent: process.ppid } });
  setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  return readerMethods();
});
