import { createRequire } from 'node:module';
import { join } from 'node:path';
import type * as Ort from 'onnxruntime-common';

export type OnnxRuntime = typeof Ort;

/** Takes the folder from `store.engine('onnxruntime')`. For child processes only: a run blocks the event loop. */
export function loadOnnxRuntime(engineFolder: string): OnnxRuntime {
  return createRequire(join(engineFolder, 'package.json'))('onnxruntime-node');
}

/** Threads that spin while they wait would take the cores from the other engines. */
export function sessionOptions(
  threads: number,
  config: Record<string, string> = {},
): Ort.InferenceSession.SessionOptions {
  return {
    executionProviders: ['cpu'],
    executionMode: 'sequential',
    graphOptimizationLevel: 'all',
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    // It would set aside more memory for each new length of input, and saves no time.
    enableMemPattern: false,
    logSeverityLevel: 3,
    extra: { session: { intra_op: { allow_spinning: '0' }, inter_op: { allow_spinning: '0' }, ...config } },
  };
}

/** For a graph from `saveOptimized`. */
export function readyOptions(threads: number): Ort.InferenceSession.SessionOptions {
  return { ...sessionOptions(threads), graphOptimizationLevel: 'disabled' };
}
