import { type InferenceSetup, startInference } from './start-inference.ts';

/** Runs a conversion, which is all in the loading of `entry`, in a process of its own: it takes seconds and much memory. */
export async function convertApart<Options>(setup: InferenceSetup<Options>): Promise<void> {
  await (await startInference(setup)).close();
}
