import { type GraphBuilder, graphBuilder, type Value } from '../../onnx/graph-builder.ts';
import { CONTEXT, FFT_SAMPLES, FRAME_SIZE, HOP_SAMPLES } from '../converted-voice.ts';
import type { Calibration } from './calibrate.ts';
import { type Signal, vocoderLayers } from './vocoder-layers.ts';

const BINS = FFT_SAMPLES / 2 + 1;
const TEXT_SIZE = FRAME_SIZE - 2;
const DILATIONS = [1, 3, 5];
/** The margins that the two stages of the generator must leave, for what follows them. */
const STAGE_MARGINS = [12, 5] as const;

/**
 * Kokoro's decoder and generator for one voice. The original normalises over a whole phrase, and so can say nothing until
 * all of it is made. Here the norms are fixed at those of a sample, so any stretch can be made on its own.
 */
export function vocoderGraph(calibration: Calibration): GraphBuilder {
  const builder = graphBuilder();
  const { op, constant, ints, float } = builder;
  const { convolution, norm, parameter } = calibration;
  const { crop, sum, scale, convolve, upsample } = vocoderLayers(builder, calibration);
  const apply = (x: Signal, type: string, ...others: Value[]): Signal => ({
    ...x,
    value: op(type, [x.value, ...others]),
  });
  const leak = (x: Signal, alpha: number): Signal => ({
    ...x,
    value: op('LeakyRelu', [x.value], { alpha: { float: alpha } }),
  });
  const slice = (x: Value, axis: number, from: number, to: number): Value =>
    op('Slice', [x, ints(from), ints(to), ints(axis)]);
  const channelsFirst = (x: Value): Value => op('Unsqueeze', [op('Transpose', [x]), ints(0)]);
  const channelsLast = (x: Value): Value => op('Transpose', [op('Squeeze', [x, ints(0)])]);

  /** For the few small layers that are worth their full precision. */
  function convolveFloats(x: Value, layer: string, stride = 1, type = 'Conv'): Value {
    const { weights, bias } = convolution(layer);
    const biases = bias ? [constant(bias, [bias.length])] : [];
    return op(type, [x, constant(weights.data, weights.shape), ...biases], { strides: [stride] });
  }

  function interleave(even: Signal, odd: Signal, channels: number): Signal {
    const pairs = op('Concat', [even.value, odd.value], { axis: 1 });
    return { value: op('Reshape', [pairs, ints(-1, channels)]), margin: 2 * even.margin };
  }

  /** Doubles the rate, with three taps for each channel. */
  function pool(x: Signal, layer: string): Signal {
    const { weights, bias = new Float32Array() } = convolution(layer);
    const tap = (index: number): Float32Array => weights.data.filter((_, i) => i % 3 === index);
    const here = crop(x, x.margin - 1);
    const next = { ...here, value: slice(x.value, 0, 2, Number.MAX_SAFE_INTEGER) };
    const odd = sum(scale(here, { gain: tap(2), shift: bias }), apply(next, 'Mul', constant(tap(0), [bias.length])));
    return interleave(scale(here, { gain: tap(1), shift: bias }), odd, bias.length);
  }

  function decoderBlock(x: Signal, block: string, doubles = false): Signal {
    const activate = (y: Signal, layer: string): Signal => leak(scale(y, norm(`${block}/${layer}`)), 0.2);
    const first = convolve(
      doubles ? pool(activate(x, 'norm1'), `${block}/pool`) : activate(x, 'norm1'),
      `${block}/conv1`,
    );
    const second = convolve(activate(first, 'norm2'), `${block}/conv2`);
    const shortcut = convolve(crop(x, x.margin - 2), `${block}/conv1x1`);
    return apply(
      sum(second, doubles ? interleave(shortcut, shortcut, TEXT_SIZE) : shortcut),
      'Mul',
      float(Math.SQRT1_2),
    );
  }

  function decode(frames: Signal): Signal {
    const text = convolve({ ...frames, value: slice(frames.value, 1, 0, TEXT_SIZE) }, 'asr_res/asr_res.0');
    const curves = { ...frames, value: slice(frames.value, 1, TEXT_SIZE, FRAME_SIZE) };
    return [0, 1, 2, 3].reduce(
      (x, index) => {
        const value = op(
          'Concat',
          [x, text, curves].map((part) => crop(part, x.margin).value),
          { axis: 1 },
        );
        return decoderBlock({ value, margin: x.margin }, `decode.${index}`, index === 3);
      },
      decoderBlock(frames, 'encode'),
    );
  }

  /** A norm, the snake `y + sin²(αy) / α` and a convolution. The division is left to the last. */
  function snakeLayer(x: Signal, block: string, place: string, dilation: number): Signal {
    const alpha = parameter(`generator.${block}.alpha${place}`);
    const { gain, shift } = norm(`generator/${block}/adain${place}`);
    const stretch = (values: Float32Array): Float32Array => values.map((value, i) => value * (alpha[i] as number));
    const angle = scale(x, { gain: stretch(gain), shift: stretch(shift) });
    const sine = apply(angle, 'Sin');
    return convolve(sum(angle, apply(sine, 'Mul', sine.value)), `generator/${block}/convs${place}`, dilation, alpha);
  }

  function reachOf(block: string): number {
    const taps = convolution(`generator/${block}/convs1.0`).weights.shape[2] as number;
    return DILATIONS.reduce((reach, dilation) => reach + ((dilation + 1) * (taps - 1)) / 2, 0);
  }

  const snakeBlock = (input: Signal, block: string, margin: number): Signal =>
    DILATIONS.reduce(
      (x, dilation, i) => sum(x, snakeLayer(snakeLayer(x, block, `1.${i}`, dilation), block, `2.${i}`, 1)),
      crop(input, margin + reachOf(block)),
    );

  /** Adds the pitch's own sound, of which `stride` columns make a step, and passes it through three blocks side by side. */
  function stage(x: Signal, index: 0 | 1, spectrum: Value, stride: number): Signal {
    const blocks = [0, 1, 2].map((block) => `resblocks.${3 * index + block}`);
    const margin = STAGE_MARGINS[index] + Math.max(...blocks.map(reachOf));
    const toneMargin = margin + reachOf(`noise_res.${index}`);
    const spare = CONTEXT.columns - toneMargin * stride - (stride >> 1);
    const columns = spare ? slice(spectrum, 2, spare, -spare) : spectrum;
    const tone = {
      value: channelsLast(convolveFloats(columns, `generator/noise_convs.${index}`, stride)),
      margin: toneMargin,
    };
    const mixed = sum(x, snakeBlock(tone, `noise_res.${index}`, margin));
    return apply(sum(...blocks.map((block) => snakeBlock(mixed, block, STAGE_MARGINS[index]))), 'Mul', float(1 / 3));
  }

  /** From magnitudes and phases, by an inverse Fourier transform. */
  function toSound(x: Signal): Value {
    const bins = convolveFloats(channelsFirst(x.value), 'generator/conv_post');
    const magnitude = op('Exp', [slice(bins, 1, 0, BINS)]);
    const phase = op('Sin', [slice(bins, 1, BINS, 2 * BINS)]);
    const parts = ['Cos', 'Sin'].map((type) => op('Mul', [magnitude, op(type, [phase])]));
    const sound = convolveFloats(
      op('Concat', parts, { axis: 1 }),
      'generator/istft/stft',
      HOP_SAMPLES,
      'ConvTranspose',
    );
    const spare = (x.margin - 3) * HOP_SAMPLES + FFT_SAMPLES / 2;
    return op('Mul', [slice(sound, 2, spare, HOP_SAMPLES - spare), float(FFT_SAMPLES / HOP_SAMPLES)]);
  }

  const frames = { value: builder.input('frames', 'float', ['frames', FRAME_SIZE]), margin: CONTEXT.frames };
  const spectrum = builder.input('spectrum', 'float', [1, 2 * BINS, 'columns']);
  const coarse = stage(upsample(leak(decode(frames), 0.1), 'generator/ups.0'), 0, spectrum, 6);
  const early = upsample(leak(coarse, 0.1), 'generator/ups.1');
  // The original pads one step at the start here, which delays all that follows.
  const fine = stage({ value: slice(early.value, 0, 0, -2), margin: early.margin - 1 }, 1, spectrum, 1);
  builder.output('sound', toSound(leak(fine, 0.01)));
  return builder;
}
