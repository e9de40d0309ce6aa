import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/folders.ts';
import { openWav } from './open-wav.ts';

function wav({ format = 1, bits = 16, channels = 1, rate = 16_000, extensible = false, stated = undefined }, data) {
  const chunk = (name, body, size = body.length) =>
    Buffer.concat([Buffer.from(name), Buffer.from(Uint32Array.of(size).buffer), body, Buffer.alloc(body.length % 2)]);
  const header = Buffer.alloc(extensible ? 40 : 16);
  header.writeUInt16LE(extensible ? 0xfffe : format);
  header.writeUInt16LE(channels, 2);
  header.writeUInt32LE(rate, 4);
  header.writeUInt16LE((channels * bits) / 8, 12);
  header.writeUInt16LE(bits, 14);
  if (extensible) header.writeUInt16LE(format, 24);
  const chunks = [chunk('JUNK', Buffer.from('odd')), chunk('fmt ', header), chunk('data', data, stated)];
  return chunk('RIFF', Buffer.concat([Buffer.from('WAVE'), ...chunks]));
}

async function read(bytes, folder = scratchFolder()) {
  const path = join(folder, 'sound.wav');
  writeFileSync(path, bytes);
  const recording = await openWav(path);
  return recording && (await Array.fromAsync(recording.samples)).flatMap((piece) => [...piece]);
}

const tone = (index, rate) => 0.5 * Math.sin((2 * Math.PI * 440 * index) / rate);

test.each([
  { bits: 8, rate: 8000 },
  { bits: 16, rate: 11_025, stated: 0 },
  { bits: 16, rate: 16_000, channels: 2, stated: 0xffff_ffff },
  { bits: 24, rate: 44_100, channels: 6, extensible: true },
  { bits: 32, rate: 192_000 },
  { format: 3, bits: 32, rate: 48_000, channels: 2 },
  { format: 3, bits: 64, rate: 22_050 },
])('reads three seconds of %o as 16 kHz mono', async (kind) => {
  const { format, bits, rate, channels = 1 } = kind;
  const data = Buffer.alloc((3 * rate * channels * bits) / 8);
  for (let at = 0; at < data.length; at += bits / 8) {
    const sample = tone(Math.floor(at / (bits / 8) / channels), rate);
    if (format === 3) data[bits === 32 ? 'writeFloatLE' : 'writeDoubleLE'](sample, at);
    else if (bits === 8) data[at] = Math.round(sample * 128) + 128;
    else data.writeIntLE(Math.round(sample * 2 ** (bits - 1)), at, bits / 8);
  }
  const samples = await read(wav(kind, data));
  expect(Math.abs(samples.length - 48_000)).toBeLessThan(200);
  const errors = samples.slice(0, 47_900).map((sample, index) => Math.abs(sample - tone(index, 16_000)));
  expect(Math.max(...errors.slice(100))).toBeLessThan(0.02);
});

test('reads the ends and the middle of both telephone codes', async () => {
  const decoded = async (format, ...codes) =>
    (await read(wav({ format, bits: 8 }, Buffer.from(codes)))).map((s) => s * 32_768);
  expect(await decoded(7, 0x00, 0x80, 0xff, 0xfe)).toEqual([-32_124, 32_124, 0, 8]);
  expect(await decoded(6, 0x2a, 0xaa, 0xd5, 0x55)).toEqual([-32_256, 32_256, 8, -8]);
});

test('declines or reads a file with any byte changed or its end cut off', async () => {
  const folder = scratchFolder();
  const whole = wav({}, Buffer.alloc(400, 9));
  await fc.assert(
    fc.asyncProperty(fc.nat(60), fc.nat(255), fc.nat(whole.length), async (at, byte, length) => {
      const changed = whole.map((old, index) => (index === at ? byte : old)).subarray(0, length);
      expect(((await read(changed, folder)) ?? []).every(Number.isFinite)).toBe(true);
    }),
  );
});
