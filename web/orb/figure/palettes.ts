import type { Expression } from '../../../src/protocol/frames.ts';

/** Five colours from shadow to light, as fifteen channel values. */
export type Palette = number[];

const palette = (...colours: number[]): Palette =>
  colours.flatMap((colour) => [colour >> 16, (colour >> 8) & 255, colour & 255]);

export const palettes: Record<Expression | 'thinking' | 'away', Palette> = {
  normal: palette(0x1b1f6b, 0x4f55d8, 0xb48be6, 0xffa98f, 0xfff0d6),
  smile: palette(0x6b1f5c, 0xdb4f7c, 0xff8f6b, 0xffc978, 0xfff6dc),
  sad: palette(0x101f45, 0x28508f, 0x5c8cc4, 0xa3c3de, 0xe6f0f5),
  angry: palette(0x3d0c26, 0x9c1b38, 0xe54a3a, 0xff9557, 0xffe2bd),
  surprise: palette(0x123c73, 0x158fb8, 0x4fd6c4, 0xd6f09a, 0xfffbe0),
  scared: palette(0x1a1438, 0x45347f, 0x7a72b5, 0x9fd0c6, 0xecf7ee),
  shy: palette(0x55297a, 0xb062b5, 0xf092bd, 0xffc2c7, 0xfff2ec),
  thinking: palette(0x141a63, 0x3b4fd6, 0x7b8cf5, 0x9fe0ee, 0xf2fbff),
  away: palette(0x2c2d3d, 0x54566b, 0x85859a, 0xb8b4bf, 0xe8e4e2),
};
