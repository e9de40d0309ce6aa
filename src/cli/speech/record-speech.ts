import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { writeWhole } from '../../backup/write-whole.ts';
import { MAX_MESSAGE_CHARACTERS } from '../../protocol/frames.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import { wavFile } from '../../protocol/wav-file.ts';
import { openVoice } from '../../voice/open-voice.ts';
import { speak } from '../../voice/speaking/speak.ts';
import { tell } from '../terminal/output.ts';
import { withProgress } from '../terminal/with-progress.ts';
import { explained, loadSpeech } from './load-speech.ts';

/** Speaks a text into a WAV file, or to standard output for `-`, and gives its length in milliseconds. */
export async function recordSpeech(text: string, out: string): Promise<number> {
  if (text.length > MAX_MESSAGE_CHARACTERS) {
    throw new SetupError(`The text is over ${MAX_MESSAGE_CHARACTERS} characters. Speak it in parts.`);
  }
  const pieces: Int16Array<ArrayBuffer>[] = [];
  const reasons = new Set<string>();
  let [written, durationMs] = [0, 0];

  async function* record(): AsyncIterable<Uint8Array> {
    const { speech: voice, language } = await loadSpeech(openVoice, process.env);
    const { engine: synthesizer } = await voice.lease();
    // Nothing is playing, so there is always time to make a whole sentence.
    const bufferedMs = (): number => 60_000;
    const { signal } = new AbortController();
    for await (const part of speak(Readable.from([text]), { synthesizer, language, signal, bufferedMs })) {
      if (part.type === 'phrase') written += part.text.length;
      else if (part.type === 'unspeakable') reasons.add(part.reason);
      else {
        pieces.push(part.pcm.slice());
        durationMs += (part.pcm.length * 1000) / synthesizer.sampleRate;
      }
    }
    if (pieces.length === 0) throw new Error([...reasons].join(' ') || 'The text has no words to say.');
    yield* wavFile(pieces.splice(0), synthesizer.sampleRate).stream();
  }

  await withProgress(
    () =>
      written && written < text.length
        ? { stage: 'Speaking', progress: written / text.length, indeterminate: false }
        : undefined,
    out === '-'
      ? pipeline(record(), process.stdout, { end: false })
      : writeWhole(out, record(), { replace: true, mode: 0o666 }),
  ).catch(explained);
  if (reasons.size) tell(`Some of the text was left out. ${[...reasons].join(' ')}`);
  return Math.round(durationMs);
}
