/** Mono PCM16 as a WAV file. */
export function wavFile(pieces: Int16Array<ArrayBuffer>[], sampleRate: number): Blob {
  const bytes = pieces.reduce((sum, { byteLength }) => sum + byteLength, 0);
  const [pcm, channels, bytesPerSample, bitsPerSample] = [1, 1, 2, 16];
  const parts = [
    ...['RIFF', Uint32Array.of(36 + bytes), 'WAVEfmt ', Uint32Array.of(16), Uint16Array.of(pcm, channels)],
    ...[Uint32Array.of(sampleRate, sampleRate * bytesPerSample), Uint16Array.of(bytesPerSample, bitsPerSample)],
    ...['data', Uint32Array.of(bytes), ...pieces],
  ];
  return new Blob(parts, { type: 'audio/wav' });
}
