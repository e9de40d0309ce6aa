import { parentPort, workerData } from 'node:worker_threads';

const { module, name, input } = workerData;
parentPort?.postMessage((await import(module))[name](input));
