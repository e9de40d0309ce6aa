import { rowsOfTaps } from '../../onnx/float-weights.ts';
import { gatherTaps } from '../../onnx/gather-taps.ts';
import type { GraphBuilder, Value } from '../../onnx/graph-builder.ts';
import { quantizeRows, transposed } from '../../onnx/quantize.ts';
import type { Calibration } from './calibrate.ts';

/** `[time, channels]`, reaching `margin` steps beyond each end of the stretch that is being made. Nothing is padded. */
export interface Signal {
  value: Value;
  margin: number;
}

export interface VocoderLayers {
  crop(x: Signal, margin: number): Signal;
  /** Sums signals where all of them reach. */
  sum(...signals: Signal[]): Signal;
  /** `x × gain + shift`, channel by channel. */
  scale(x: Signal, by: { gain: Float32Array; shift: Float32Array }): Signal;
  /** `x` is the layer's input multiplied by `gain`, if that is given. */
  convolve(x: Signal, layer: string, dilation?: number, gain?: Float32Array): Signal;
  /** A transposed convolution that is twice as wide as its stride. */
  upsample(x: Signal, layer: string): Signal;
}

/** Other phrases reach further than the sample did. */
const HEADROOM = 1.4;

/** Layers that work in 8 bits. Each channel fills them on its own, by the range that it had in the sample. */
export function vocoderLayers(builder: GraphBuilder, { convolution, levels }: Calibration): VocoderLayers {
  const { op, constant, ints, float } = builder;
  const vector = (data: Float32Array): Value => constant(data, [data.length]);

  function crop({ value, margin: had }: Signal, margin: number): Signal {
    if (had < margin) throw new Error('The vocoder needs more context.');
    return { value: had === margin ? value : op('Slice', [value, ints(had - margin), ints(margin - had)]), margin };
  }

  function sum(...signals: Signal[]): Signal {
    const margin = Math.min(...signals.map((signal) => signal.margin));
    return { value: signals.map((x) => crop(x, margin).value).reduce((a, b) => op('Add', [a, b])), margin };
  }

  const scale: VocoderLayers['scale'] = (x, { gain, shift }) => ({
    value: op('Add', [op('Mul', [x.value, vector(gain)]), vector(shift)]),
    margin: x.margin,
  });

  /** `rows` holds `[taps, channels]` for each of `bias`, and is overwritten. */
  function multiply(
    x: Signal,
    layer: string,
    rows: Float32Array,
    bias: Float32Array,
    dilation = 1,
    gain?: Float32Array,
  ): Value {
    const { least, mean, most } = levels(layer);
    const channels = mean.length;
    const width = rows.length / bias.length;
    const steps = most.map((top, i) => Math.max(1e-6, ((top - (least[i] as number)) * HEADROOM) / 255));
    const zeros = most.map((top, i) => (top + (least[i] as number)) / 2 / (steps[i] as number));
    const means = mean.map((value, i) => value / (steps[i] as number));
    for (let i = 0; i < rows.length; i++) rows[i] = (rows[i] as number) * (steps[i % channels] as number);
    const { values, scales } = quantizeRows(rows, bias.length);
    // Rounding leaves the mean of each output as it was, since the norm after it no longer corrects that.
    const corrected = bias.map((total, row) => {
      for (let i = row * width, channel = 0; i < (row + 1) * width; i++, channel = i % channels) {
        const rounded = (values[i] as number) * (scales[row] as number);
        total += ((rows[i] as number) - rounded) * (means[channel] as number) + rounded * (zeros[channel] as number);
      }
      return total;
    });
    const fitted = scale(x, {
      gain: steps.map((step, i) => 1 / step / (gain?.[i] ?? 1)),
      shift: zeros.map((zero) => -zero),
    });
    const middle = constant(Uint8Array.of(128), []);
    const bytes = op('QuantizeLinear', [fitted.value, float(1), middle]);
    return op('com.microsoft:MatMulIntegerToFloat', [
      gatherTaps(builder, bytes, width / channels, dilation),
      constant(transposed(values, bias.length), [width, bias.length]),
      float(1),
      vector(scales),
      middle,
      '',
      vector(corrected),
    ]);
  }

  function convolve(x: Signal, layer: string, dilation = 1, gain?: Float32Array): Signal {
    const { weights, bias } = convolution(layer);
    const [outputs = 0, , taps = 0] = weights.shape;
    const value = multiply(x, layer, rowsOfTaps(weights), bias ?? new Float32Array(outputs), dilation, gain);
    return { value, margin: x.margin - ((taps - 1) / 2) * dilation };
  }

  function upsample(x: Signal, layer: string): Signal {
    const { weights, bias } = convolution(layer);
    const [channels = 0, outputs = 0, taps = 0] = weights.shape;
    const stride = taps / 2;
    // Each pair of neighbouring steps makes `stride` new ones.
    const rows = weights.data.map((_, i) => {
      const row = Math.floor(i / (2 * channels));
      const tap = Math.floor(row / outputs) + (i % (2 * channels) < channels ? stride : 0);
      return weights.data[((i % channels) * outputs + (row % outputs)) * taps + tap] as number;
    });
    const biases = Float32Array.from({ length: stride * outputs }, (_, i) => bias?.[i % outputs] ?? 0);
    const value = op('Reshape', [multiply(x, layer, rows, biases), ints(-1, outputs)]);
    return { value, margin: (x.margin - 0.5) * stride };
  }

  return { crop, sum, scale, convolve, upsample };
}
