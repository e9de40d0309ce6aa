import { statSync } from 'node:fs';
import type { VoiceDetector } from '../../models/speech.ts';
import { SetupError } from '../../protocol/setup-error.ts';
import { cleanValue } from '../../settings/clean-value.ts';
import { PREFERENCES } from '../../settings/keys.ts';
import { openRecognition } from '../../voice/open-recognition.ts';
import { createProgressLine } from '../terminal/progress-line.ts';
import { cutAtPauses } from './cut-at-pauses.ts';
import { explained, loadSpeech } from './load-speech.ts';
import { openWav } from './open-wav.ts';
import { openWithFfmpeg } from './open-with-ffmpeg.ts';

export interface Segment {
  start_ms: number;
  end_ms: number;
  text: string;
}

/** A recording shorter than this is done before a bar would be of use. */
const SHOWN_FROM_MS = 30_000;

/** The words of a file, a stretch of speech at a time, with the recogniser that the settings choose. */
export async function* transcribeFile(path: string, language?: string): AsyncIterable<Segment> {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new SetupError(`There is no file ${path}.`);
  const chosen = language && { BECKON_LANGUAGE: cleanValue('LANGUAGE', language, PREFERENCES.LANGUAGE, '--language') };
  const recording = (await openWav(path)) ?? (await openWithFfmpeg(path));
  const { speech } = await loadSpeech(openRecognition, { ...process.env, ...chosen });
  const judge = (speech.detector() as VoiceDetector).follow();
  const { signal } = new AbortController();
  const line = createProgressLine(process.stderr);
  for await (const { audio, start_ms, end_ms } of cutAtPauses(recording.samples, judge)) {
    const durationMs = recording.durationMs() ?? 0;
    if (durationMs > SHOWN_FROM_MS) {
      line.show({ stage: 'Transcribing', progress: Math.min(1, start_ms / durationMs), indeterminate: false });
    }
    const { text } = await speech.transcribe(audio, signal).catch(explained).finally(line.clear);
    if (text) yield { start_ms, end_ms, text };
  }
}
