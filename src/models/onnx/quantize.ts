export interface QuantizedRows {
  /** One row for each output, as given. */
  values: Int8Array;
  scales: Float32Array;
}

/**
 * Rounds each row of a weight matrix to 8 bits, with its own scale. Rows have an even length.
 * x86 processors without VNNI multiply two neighbouring weights by two bytes and add the products in 16 bits, so the
 * scale also keeps the sum of each pair in range. Otherwise those machines would clip, and mishear.
 */
export function quantizeRows(weights: Float32Array, rows: number): QuantizedRows {
  const width = weights.length / rows;
  const values = new Int8Array(weights.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * width, (row + 1) * width];
    let peak = 1e-30;
    for (let i = start; i < end; i += 2) {
      const first = weights[i] as number;
      const second = weights[i + 1] as number;
      peak = Math.max(peak, Math.abs(first), Math.abs(second), Math.abs(first + second));
    }
    scales[row] = peak / 127;
    for (let i = start; i < end; i++) values[i] = Math.floor(((weights[i] as number) * 127) / peak + 0.5);
  }
  return { values, scales };
}

export function transposed(values: Int8Array, rows: number): Int8Array {
  const width = values.length / rows;
  const result = new Int8Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < width; column++) result[column * rows + row] = values[row * width + column] as number;
  }
  return result;
}
