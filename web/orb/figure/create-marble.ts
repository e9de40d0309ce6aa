import type { Palette } from './palettes.ts';

/** The colours are soft, so a small picture stretched over the orb looks the same as a large one. */
const SIZE = 112;

export type Marble = (palette: Palette, flow: number, glow: number) => HTMLCanvasElement;

/** Paints the inside of the orb: dawn light drifting in a glass ball. `flow` is how far it has drifted. */
export function createMarble(): Marble {
  const canvas = Object.assign(document.createElement('canvas'), { width: SIZE, height: SIZE });
  const context = canvas.getContext('2d') as CanvasRenderingContext2D;
  const image = context.createImageData(SIZE, SIZE);
  const pixels = image.data.fill(255);

  return (palette, flow, glow) => {
    for (let index = 0; index < SIZE * SIZE; index++) {
      const x = (2 * (index % SIZE) + 1) / SIZE - 1;
      const y = (2 * Math.floor(index / SIZE) + 1) / SIZE - 1;
      const radiusSquared = Math.min(1, x * x + y * y);
      const depth = Math.sqrt(1.02 - radiusSquared);
      // Glass squeezes what lies behind it towards the rim.
      const lens = 1.7 / (0.75 + depth);
      const u = x * lens + 0.42 * Math.sin(1.7 * y * lens + flow);
      const v = y * lens + 0.36 * Math.sin(1.9 * u - 0.8 * flow + 1);
      const veil = Math.sin(4.6 * v + 2.2 * u + 0.6 * flow + 2.2);
      const rim = radiusSquared ** 5;
      const height = 0.46 - 0.17 * v - 0.14 * y - 0.1 * u + 0.075 * veil + 0.14 * glow * depth;
      const light = height + rim * (0.78 - height) * (0.5 + 0.3 * y);

      const along = 4 * Math.max(0, Math.min(0.999, light));
      const low = 3 * Math.floor(along);
      const share = along % 1;
      for (let channel = 0; channel < 3; channel++) {
        const from = palette[low + channel] as number;
        pixels[4 * index + channel] = from + ((palette[low + channel + 3] as number) - from) * share;
      }
    }
    context.putImageData(image, 0, 0);
    return canvas;
  };
}
