import { PIPER_VOICES } from '../../src/settings/voices.ts';
import { type Contender, enterBeckon } from '../voice/contender.ts';
import { installVoicePeers, KOKORO_VOICE, versionOf } from './install-peers.ts';
import { launchPipecat } from './launch-pipecat.ts';
import { launchYumii } from './launch-yumii.ts';

interface Entry {
  title: string;
  given: string;
  /** Whether it plays every clip. The others play a third of the sentences. */
  playsAll: boolean;
  launch(): Promise<Contender>;
}

const PIPER = `Piper ${PIPER_VOICES[0]}`;
const KOKORO = `Kokoro v1.0 ${KOKORO_VOICE} in fp32`;
const PIPECAT = `version ${versionOf('pipecat')} with Silero (stop_secs 0.2), Smart Turn v3.2, faster-whisper base int8 in English`;

const ENTRIES = {
  beckon: {
    title: 'Beckon',
    given: `its defaults (Whisper base int8; ${PIPER}, whose flow it converts to 8 bits), and a streaming client`,
    playsAll: true,
    launch: () => enterBeckon(),
  },
  yumii: {
    title: 'Yumii',
    given: `version ${versionOf('yumii')} on its defaults, which are Silero, Smart Turn v3.2, faster-whisper base int8, ${KOKORO}`,
    playsAll: true,
    launch: async () => launchYumii(await installVoicePeers()),
  },
  pipecat: {
    title: 'Pipecat, Piper',
    given: `${PIPECAT}, ${PIPER} in process`,
    playsAll: true,
    launch: async () => launchPipecat(await installVoicePeers(), 'Piper'),
  },
  'beckon-kokoro': {
    title: 'Beckon, Kokoro',
    given: `Whisper base int8, the same file of ${KOKORO}, which it converts to 8 bits with fixed norms so that it streams, and a streaming client`,
    playsAll: false,
    launch: () => enterBeckon({ settings: { BECKON_TTS_PROVIDER: 'Kokoro', BECKON_KOKORO_VOICE: KOKORO_VOICE } }),
  },
  'pipecat-kokoro': {
    title: 'Pipecat, Kokoro',
    given: `${PIPECAT}, ${KOKORO} in process`,
    playsAll: false,
    launch: async () => launchPipecat(await installVoicePeers(), 'Kokoro'),
  },
  'beckon-plain': {
    title: 'Beckon, plain client',
    given: "its defaults, and Yumii's client",
    playsAll: false,
    launch: () => enterBeckon({ streaming: false }),
  },
};

export type Setup = keyof typeof ENTRIES;
export const SETUPS: Record<Setup, Entry> = ENTRIES;
export const ALL_SETUPS = Object.keys(SETUPS) as Setup[];
