const SAMPLE_RATE = 16_000;
const HEADER_BYTES = 44;

/** Listening audio as a mono PCM16 WAV file. */
export function wavOf(audio: Float32Array): Buffer<ArrayBuffer> {
  const file = Buffer.alloc(HEADER_BYTES + audio.length * 2);
  file.write('RIFF    WAVEfmt ');
  file.writeUInt32LE(file.length - 8, 4);
  file.writeUInt32LE(16, 16); // The length of the format,
  file.writeUInt16LE(1, 20); // which is PCM,
  file.writeUInt16LE(1, 22); // in one channel,
  file.writeUInt32LE(SAMPLE_RATE, 24);
  file.writeUInt32LE(SAMPLE_RATE * 2, 28);
  file.writeUInt16LE(2, 32); // with two bytes a sample,
  file.writeUInt16LE(16, 34); // and all their bits used.
  file.write('data', 36);
  file.writeUInt32LE(audio.length * 2, 40);
  const samples = new DataView(file.buffer, file.byteOffset + HEADER_BYTES);
  for (let i = 0; i < audio.length; i++) {
    samples.setInt16(i * 2, Math.max(-32_768, Math.min(32_767, (audio[i] as number) * 32_768)), true);
  }
  return file;
}
