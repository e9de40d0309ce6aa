import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/folders.ts';
import { openSafetensors } from './safetensors.ts';

function fileWith(bytes) {
  const path = join(scratchFolder(), 'model.safetensors');
  writeFileSync(path, bytes);
  return path;
}

function checkpoint(dtype, data) {
  const x = { dtype, shape: [1, data.length], data_offsets: [0, data.byteLength] };
  const header = Buffer.from(JSON.stringify({ __metadata__: {}, x }));
  const size = BigUint64Array.of(BigInt(header.length));
  return Buffer.concat([Buffer.from(size.buffer), header, Buffer.from(data.buffer)]);
}

test.each([
  ['F32', Float32Array.of(1.5, -2), [1.5, -2]],
  ['F16', Uint16Array.of(0x3e00, 0xc000, 0x0001, 0x7bff, 0xfc00), [1.5, -2, 2 ** -24, 65504, -Infinity]],
  ['BF16', Uint16Array.of(0x3fc0, 0xc000), [1.5, -2]],
])('reads %s', async (dtype, data, expected) => {
  const file = await openSafetensors(fileWith(checkpoint(dtype, data)));
  expect([...file.tensors.keys()]).toEqual(['x']);
  expect(await file.read('x')).toEqual({ shape: [1, data.length], data: Float32Array.from(expected) });
  await file.close();
});

test('says what is wrong with a bad file', async () => {
  await expect(openSafetensors(fileWith('<html>Not found</html>'))).rejects.toThrow('not a safetensors file');
  const cut = await openSafetensors(fileWith(checkpoint('F32', new Float32Array(4)).subarray(0, -1)));
  await expect(cut.read('x')).rejects.toThrow('cut short');
  await expect(cut.read('y')).rejects.toThrow('no tensor "y"');
  await cut.close();
});
