import { asHeard, joined, silence } from './microphone.ts';

/** What Whisper hears when a voice says a text. */
export async function transcribeSpeech(whisper, voice, text, language = 'en') {
  const { signal } = new AbortController();
  const chunks = await Array.fromAsync(voice.speak(text, signal, language));
  const bytes = chunks.map(({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength));
  const audio = joined(silence(200), asHeard(bytes, voice.sampleRate), silence(200));
  return (await whisper.transcribe(audio, language, signal)).text;
}
