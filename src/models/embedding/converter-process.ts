import { constants, setPriority } from 'node:os';
import { serveInference } from '../inference/serve-inference.ts';
import { openSafetensors } from '../safetensors.ts';
import { encoderGraph } from './encoder-graph.ts';

type ConverterMethods = { convert(paths: { weights: string; graph: string }): Promise<void> };

setPriority(constants.priority.PRIORITY_LOW);
serveInference(
  async (): Promise<ConverterMethods> => ({
    async convert({ weights, graph }) {
      const file = await openSafetensors(weights);
      await (await encoderGraph(file).finally(file.close)).save(graph);
    },
  }),
);
