import { graphBuilder } from '../onnx/graph-builder.ts';
import { logMel } from './log-mel.ts';

/** A graph from `audio` to Smart Turn's `input_features`: the log-mel of the audio at zero mean and unit variance. */
export function turnFeatures(): Uint8Array {
  const graph = graphBuilder();
  const { op } = graph;
  const audio = graph.input('audio', 'float', [1, 1, 'samples']);
  const centred = op('Sub', [audio, op('ReduceMean', [audio])]);
  const variance = op('ReduceMean', [op('Mul', [centred, centred])]);
  const deviation = op('Sqrt', [op('Add', [variance, graph.float(1e-7)])]);
  graph.output('input_features', logMel(graph, op('Div', [centred, deviation])));
  return graph.encode();
}
