import { serveInference } from '../inference/serve-inference.ts';
import { createLlamaMethods } from './llama-methods.ts';
import { type EngineOptions, loadEngine } from './load-engine.ts';

serveInference(async (options: EngineOptions) => {
  const engine = await loadEngine(options);
  // A context that does not fit in memory should fail the start, and not the first turn.
  await engine.lane('live');
  return createLlamaMethods(engine);
});
