import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const row = (energy, tilt) => [energy, tilt, ...Array(11).fill(0)].join(' ');

const ACOUSTIC_MODEL = `<TransitionModel> <Topology> <TopologyEntry> <ForPhones> 1 2 3 </ForPhones>
<State> 0 <PdfClass> 0 <Transition> 0 0.5 <Transition> 1 0.5 </State> <State> 1 </State>
</TopologyEntry> </Topology> <Triples> 3 1 0 0 2 0 1 3 0 2 </Triples>
<LogProbs> [ 0 ${'-0.693 '.repeat(6)}] </LogProbs> </TransitionModel>
<Nnet3>\x20
input-node name=input dim=13
component-node name=scores component=scores input=input
output-node name=output input=scores objective=linear

<NumComponents> 1 <ComponentName> scores <FixedAffineComponent> <LinearParams> [
${row(0, 0)}
${row(1, 0.05)}
${row(1, -0.05)} ] <BiasParams> [ 0 -17 -17 ] </FixedAffineComponent>
</Nnet3> <LeftContext> 0 <RightContext> 0 <Priors> [ ]
`;

const packed = (Kind, value) => Buffer.from(Kind.of(value).buffer);
const int = (value) => packed(Int32Array, value);
const long = (value) => packed(BigInt64Array, BigInt(value));
const float = (value) => packed(Float32Array, value);
const text = (value) => [int(value.length), Buffer.from(value)];
const arc = (transition, word, cost, next) => Buffer.concat([int(transition), int(word), float(cost), int(next)]);
const state = (...arcs) => [float(0), long(arcs.length), ...arcs];

/** A phone is entered by its even transition, and held by its odd one. */
const [QUIET, LOW, HIGH] = [arc(2, 0, 0, 1), arc(4, 1, 20, 2), arc(6, 2, 20, 3)];

/** In OpenFst's binary format: a start, and a state for each phone. */
const GRAPH = Buffer.concat([
  ...[int(2_125_659_606), ...text('vector'), ...text('standard'), int(2), int(0), long(3), long(0), long(4), long(12)],
  ...state(QUIET, LOW, HIGH),
  ...state(arc(1, 0, 0, 1), LOW, HIGH),
  ...state(arc(3, 0, 0, 2), QUIET, HIGH),
  ...state(arc(5, 0, 0, 3), QUIET, LOW),
]);

/** Writes a whole Kaldi model that knows two words: it hears a low sound as "low", and a high one as "high". */
export function writeToneModel(folder) {
  const files = {
    'am/final.mdl': ACOUSTIC_MODEL,
    'conf/mfcc.conf': '--sample-frequency=16000\n',
    'conf/model.conf': '--acoustic-scale=1.0\n--endpoint.silence-phones=1\n',
    'graph/HCLG.fst': GRAPH,
    'graph/phones/word_boundary.int': '1 nonword\n2 singleton\n3 singleton\n',
    'graph/words.txt': '<eps> 0\nlow 1\nhigh 2\n',
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export const tone = (hertz, ms) =>
  Float32Array.from({ length: ms * 16 }, (_, index) => 0.3 * Math.sin((2 * Math.PI * hertz * index) / 16_000));
