import type { Logger } from 'pino';
import { openVoiceDetector } from '../models/listening/open-voice-detector.ts';
import { createSlot, type Slot } from '../models/slot.ts';
import type { Synthesizer, Transcript, VoiceDetector } from '../models/speech.ts';
import type { LiveTranscriber } from '../models/vosk/open-vosk.ts';
import type { WhisperSize } from '../models/whisper/whisper-files.ts';
import type { Settings } from '../settings/settings.ts';

export interface Speech {
  slots: Slot<unknown>[];
  voice: Slot<Synthesizer>;
  /** The detector, once every model that listening needs has loaded. */
  detector(): VoiceDetector | undefined;
  /** Which engine transcribes now. */
  recognizer(): 'local' | 'groq' | 'vosk';
  /** `partial` says that the speaker is going on, which lets Vosk decode only what is new at the next call. */
  transcribe(audio: Float32Array, signal: AbortSignal, partial?: boolean): Promise<Transcript>;
}

/** The one setting that each recogniser depends on. */
const RECOGNIZER_SETTING = { local: 'WHISPER_MODEL_SIZE', groq: 'GROQ_API_KEY', vosk: 'VOSK_MODEL' } as const;

/** Starts loading the speech engines that the settings choose. */
export function openSpeech(settings: Settings, dir: string, log: Logger, env: NodeJS.ProcessEnv = process.env): Speech {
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
    choose() {
      const provider = recognizer();
      return { provider, setting: settings.get(RECOGNIZER_SETTING[provider]) };
    },
    async open({ provider, setting }, store): Promise<LiveTranscriber> {
      if (provider === 'groq') {
        const { openGroqWhisper } = await import('../models/cloud/open-groq-whisper.ts');
        return openGroqWhisper({ apiKey: setting, baseUrl: env.BECKON_GROQ_SPEECH_URL });
      }
      return provider === 'vosk'
        ? (await import('../models/vosk/open-vosk.ts')).openVosk({ store, log, folder: setting })
        : (await import('../models/whisper/open-whisper.ts')).openWhisper({ store, log, size: setting as WhisperSize });
    },
  });
  const voice = createSlot({
    label: 'the voice',
    dir,
    log,
    choose() {
      const provider = settings.get('TTS_PROVIDER');
      if (provider === 'Piper') return { provider, voice: settings.get('PIPER_VOICE') };
      if (provider === 'Kokoro') return { provider, voice: settings.get('KOKORO_VOICE') };
      const prefix = provider === 'ElevenLabs' ? 'ELEVENLABS' : 'CAMB';
      return {
        provider,
        voice: settings.get(`${prefix}_VOICE_ID`),
        apiKey: settings.get(`${prefix}_API_KEY`),
        baseUrl: env[`BECKON_${prefix}_URL`],
        language: settings.get('LANGUAGE'),
      };
    },
    async open(choice, store): Promise<Synthesizer> {
      switch (choice.provider) {
        case 'Piper':
          return (await import('../models/piper/open-piper.ts')).openPiper({ store, log, voice: choice.voice });
        case 'Kokoro':
          return (await import('../models/kokoro/open-kokoro.ts')).openKokoro({ store, log, voice: choice.voice });
        case 'ElevenLabs':
          return (await import('../models/cloud/open-eleven-labs.ts')).openElevenLabs(choice);
        case 'CAMB.ai':
          return (await import('../models/cloud/open-camb.ts')).openCamb(choice);
      }
    },
  });
  return {
    slots: [transcriber, voice, detector],
    voice,
    recognizer,
    detector: () => transcriber.peek() && detector.peek(),
    transcribe: (audio, signal, partial) =>
      transcriber.use((engine) => engine.transcribe(audio, settings.get('LANGUAGE'), signal, partial), signal),
  };
}
