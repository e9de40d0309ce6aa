import { serveInference } from '../../src/models/inference/serve-inference.ts';

serveInference(async () => ({
  pid: async () => process.pid,
  async *hang() {
    // Blocks the event loop, as a stuck native call does, before a cancellation can arrive.
    setImmediate(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
    yield 'hanging';
  },
}));
