/** What the voice pipeline needs of its engines. Listening audio is mono, 16 kHz, in the range -1 to 1. */

/** Samples in one frame of voice activity detection: 32 ms. */
export const VAD_FRAME_SAMPLES = 512;

export interface Engine {
  close(): Promise<void>;
}

export interface VoiceDetector extends Engine {
  /** Follows one microphone. The function takes whole frames, in order, and gives each a probability of speech. */
  follow(): (frames: Float32Array) => Promise<Float32Array>;
  /** The probability that the speaker has finished, from the sound of the utterance so far. */
  turnEnded(audio: Float32Array, signal: AbortSignal): Promise<number>;
}

export interface Transcript {
  /** Empty when the audio holds no words: noise, music, a mumble. */
  text: string;
  /** From 0 to 1: how sure the engine is of its words. */
  confidence: number;
}

export interface Transcriber extends Engine {
  /**
   * Takes at most 30 s. `language` is a Whisper language code or `auto`. `partial` says that the speaker is going on,
   * and that a later call will bring this audio and more.
   */
  transcribe(audio: Float32Array, language: string, signal: AbortSignal, partial?: boolean): Promise<Transcript>;
}

export interface Synthesizer extends Engine {
  readonly sampleRate: number;
  /** Its first sound comes about as soon for a whole clause as for a few words. */
  readonly streams?: boolean;
  /** False when the text is in a script that this voice would garble. */
  canSpeak(text: string): boolean;
  /** What the user can do about it, if this voice cannot speak a language. Languages go by Whisper's codes. */
  lacks?(language: string): string | undefined;
  /** Speaks one cleaned phrase as mono PCM16, with no silence before or after it. */
  speak(text: string, signal: AbortSignal, language?: string): AsyncIterable<Int16Array>;
}
