import type { Logger } from 'pino';
import { openVoiceDetector } from '../models/listening/open-voice-detector.ts';
import { createSlot, type Slot } from '../models/slot.ts';
import type { Synthesizer, Transcriber, Transcript, VoiceDetector } from '../models/speech.ts';
import type { Settings } from '../settings/settings.ts';

export interface Speech {
  slots: Slot<unknown>[];
  voice: Slot<Synthesizer>;
  /** The detector, once every model that listening needs has loaded. */
  detector(): VoiceDetector | undefined;
  /** Which engine transcribes now. */
  recognizer(): 'local' | 'groq' | 'vosk';
  transcribe(audio: Float32Array, signal: AbortSignal): Promise<Transcript>;
}

/** Starts loading the speech engines that the settings choose. */
export function openSpeech(settings: Settings, dir: string, log: Logger): Speech {
  const recognizer: Speech['recognizer'] = () => {
    const provider = settings.get('STT_PROVIDER');
    // Waiting for a wake word means hearing everything in the room, and none of that may leave the machine.
    return provider === 'groq' && settings.get('LISTEN_MODE') === 'wake' ? 'local' : provider;
  };
  const detector = createSlot({
    label: 'the speech detector',
    dir,
    log,
    choose: () => 'silero',
    open: (_, store) => openVoiceDetector({ store, log }),
  });
  const transcriber = createSlot({
    label: 'speech recognition',
    dir,
    log,
    choose: () => settings.get('WHISPER_MODEL_SIZE'),
    open: async (size, store): Promise<Transcriber> =>
      (await import('../models/whisper/open-whisper.ts')).openWhisper({ store, log, size }),
  });
  const voice = createSlot({
    label: 'the voice',
    dir,
    log,
    choose() {
      const provider = settings.get('TTS_PROVIDER');
      return { provider, voice: settings.get(provider === 'Piper' ? 'PIPER_VOICE' : 'KOKORO_VOICE') };
    },
    open: async ({ provider, voice }, store): Promise<Synthesizer> =>
      provider === 'Piper'
        ? (await import('../models/piper/open-piper.ts')).openPiper({ store, log, voice })
        : (await import('../models/kokoro/open-kokoro.ts')).openKokoro({ store, log, voice }),
  });
  return {
    slots: [transcriber, voice, detector],
    voice,
    recognizer,
    detector: () => transcriber.peek() && detector.peek(),
    transcribe: (audio, signal) =>
      transcriber.use((engine) => engine.transcribe(audio, settings.get('LANGUAGE'), signal), signal),
  };
}
