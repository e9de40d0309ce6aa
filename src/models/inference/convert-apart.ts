import { type InferenceSetup, startInference } from './start-inference.ts';

const LIMIT_MS = 3_600_000;

/** Calls the `convert` method of `entry` in a process of its own, since it takes seconds and much memory. */
export async function convertApart<Input>(setup: Omit<InferenceSetup<never>, 'options'>, input: Input): Promise<void> {
  type Converter = { convert(input: Input): Promise<void> };
  const { call, close } = await startInference<Converter>({ ...setup, options: {}, limitMs: LIMIT_MS });
  await call('convert', input).finally(close);
}
