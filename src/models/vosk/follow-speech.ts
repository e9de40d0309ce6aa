import type { Transcript } from '../speech.ts';
import type { Recognizer, Word } from './load-vosk.ts';

/** Vosk gives no figure for the words of an unfinished sentence. */
const PARTIAL_CONFIDENCE = 0.6;
/** 96 ms, which is longer than most gaps within a word. */
const TAIL_SAMPLES = 1536;
/** 20 dB under the utterance as a whole. */
const QUIET_SHARE = 0.01;

const powerOf = (audio: Float32Array): number => audio.reduce((sum, sample) => sum + sample ** 2, 0) / audio.length;
const endsQuietly = (audio: Float32Array): boolean =>
  powerOf(audio.subarray(-TAIL_SAMPLES)) <= powerOf(audio) * QUIET_SHARE;
const bytesOf = (audio: Float32Array): Buffer => Buffer.from(audio.buffer, audio.byteOffset, audio.byteLength);

/**
 * Transcribes an utterance that grows from call to call, decoding only what is new. A `partial` call leaves the
 * sentence open, and may miss its last word; any other is complete.
 */
export function followSpeech(newRecognizer: () => Recognizer): (audio: Float32Array, partial: boolean) => Transcript {
  let recognizer = newRecognizer();
  let heard: Float32Array = new Float32Array(0);
  let words: Word[] = [];
  /** A sentence that was ended in the middle of a word cannot be taken up again. */
  let cutShort = false;

  return (audio, partial) => {
    const continues = bytesOf(audio.subarray(0, heard.length)).equals(bytesOf(heard));
    if (cutShort || !continues) {
      const used = recognizer;
      recognizer = newRecognizer();
      used.free();
      heard = new Float32Array(0);
      words = [];
    }
    // Until this call has succeeded, the recogniser is in no known state.
    cutShort = true;
    words.push(...recognizer.accept(audio.subarray(heard.length)));
    if (!partial) words.push(...recognizer.finish());
    heard = audio;
    cutShort = !partial && !endsQuietly(audio);

    const open = partial ? recognizer.partial().split(' ') : [];
    const all = [...words, ...open.map((word) => ({ word, conf: PARTIAL_CONFIDENCE }))];
    const spoken = all.filter(({ word }) => word && word !== '[unk]');
    const confidence = spoken.reduce((sum, { conf }) => sum + conf, 0) / (spoken.length || 1);
    return { text: spoken.map(({ word }) => word).join(' '), confidence };
  };
}
