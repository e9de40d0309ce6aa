import type { Logger } from 'pino';
import { openVoiceDetector } from '../models/listening/open-voice-detector.ts';
import { createSlot, type Slot } from '../models/slot.ts';
import type { Transcriber, Transcript, VoiceDetector } from '../models/speech.ts';
import type { WhisperSize } from '../models/whisper/whisper-files.ts';
import type { Settings } from '../settings/settings.ts';

export interface Recognition {
  slots: Slot<unknown>[];
  /** The detector, once every model that listening needs has loaded. */
  detector(): VoiceDetector | undefined;
  /** Which engine transcribes now. */
  recognizer(): 'local' | 'groq' | 'vosk';
  transcribe(audio: Float32Array, signal: AbortSignal, partial?: boolean): Promise<Transcript>;
}

/** The one setting that each recogniser depends on. */
const RECOGNIZER_SETTING = { local: 'WHISPER_MODEL_SIZE', groq: 'GROQ_API_KEY', vosk: 'VOSK_MODEL' } as const;

/** Starts loading the engines of listening that the settings choose. */
export function openRecognition(settings: Settings, dir: string, log: Logger, env: NodeJS.ProcessEnv): Recognition {
  const recognizer: Recognition['recognizer'] = () => {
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
    choose() {
      const provider = recognizer();
      return { provider, setting: settings.get(RECOGNIZER_SETTING[provider]) };
    },
    async open({ provider, setting }, store): Promise<Transcriber> {
      if (provider === 'groq') {
        const { openGroqWhisper } = await import('../models/cloud/open-groq-whisper.ts');
        return openGroqWhisper({ apiKey: setting, baseUrl: env.BECKON_GROQ_SPEECH_URL });
      }
      return provider === 'vosk'
        ? (await import('../models/vosk/open-vosk.ts')).openVosk({ store, log, folder: setting })
        : (await import('../models/whisper/open-whisper.ts')).openWhisper({ store, log, size: setting as WhisperSize });
    },
  });
  return {
    slots: [transcriber, detector],
    recognizer,
    detector: () => transcriber.peek() && detector.peek(),
    transcribe: (audio, signal, partial) =>
      transcriber.use((engine) => engine.transcribe(audio, settings.get('LANGUAGE'), signal, partial), signal),
  };
}
