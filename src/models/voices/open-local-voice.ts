import { OTHER_VOICES } from '../../settings/voices.ts';
import { writesLatin } from '../phonemes/writes-latin.ts';
import type { Synthesizer } from '../speech.ts';
import { unlessAborted } from '../unless-aborted.ts';
import { findVoices, type LocalVoiceSetup, ownVoicesIn } from './find-voices.ts';

/** The voice of `language`, or the English one if there is none to be had. */
async function openFirst(setup: LocalVoiceSetup, language: string): Promise<[string, Synthesizer]> {
  for (const { atHand, open } of findVoices(setup, language)) {
    try {
      return [language, await open()];
    } catch (error) {
      if (atHand) throw error;
      setup.log.warn((error as Error).message);
    }
  }
  return openFirst(setup, 'en');
}

function adviceFor(language: string, dir: string): string {
  const name = new Intl.DisplayNames('en', { type: 'language' }).of(language);
  const { piper, kokoro } = OTHER_VOICES[language] ?? {};
  const files = piper ? `${piper}.onnx and its .onnx.json` : `a ${name} Piper voice's .onnx and .onnx.json`;
  return (
    `There is no ${name} voice yet, so ${name} replies are shown and not spoken. ` +
    `Put ${files}, from huggingface.co/rhasspy/piper-voices, in ${ownVoicesIn(dir)}${kokoro ? ', or choose Kokoro' : ''}.`
  );
}

/**
 * Piper and Kokoro as one voice of many languages. That of `language` is loaded now, and any other when a reply first
 * needs it.
 */
export async function openLocalVoice(setup: LocalVoiceSetup, language: string): Promise<Synthesizer> {
  const expected = language === 'auto' ? 'en' : language;
  const [firstLanguage, first] = await openFirst(setup, expected);
  const voices = new Map([[firstLanguage, Promise.resolve(first)]]);
  const find = (wanted: string) => findVoices(setup, wanted).find(({ atHand }) => atHand);

  function voiceOf(wanted: string): Promise<Synthesizer> {
    const voice = voices.get(wanted) ?? find(wanted)?.open(first.sampleRate);
    if (!voice) throw new Error(adviceFor(wanted, setup.dir));
    if (!voices.has(wanted)) voice.catch(() => voices.delete(wanted));
    voices.set(wanted, voice);
    return voice;
  }

  return {
    ...first,
    canSpeak: writesLatin(expected) ? first.canSpeak : () => true,
    lacks: (wanted) => (voices.has(wanted) || find(wanted) ? undefined : adviceFor(wanted, setup.dir)),
    async *speak(text, signal, wanted = firstLanguage) {
      const voice = await unlessAborted(voiceOf(wanted), signal);
      yield* voice.speak(text, signal);
    },
    async close() {
      // One that is still being converted is closed when it is done, and must not hold up a shutdown.
      for (const voice of voices.values()) voice.then(({ close }) => close()).catch(() => {});
      await first.close();
    },
  };
}
