import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { pino } from 'pino';
import { openEmbedder } from '../../models/embedding/open-embedder.ts';
import { openVoiceDetector } from '../../models/listening/open-voice-detector.ts';
import { openLlama } from '../../models/llama/open-llama.ts';
import type { Engine } from '../../models/speech.ts';
import { readEngineRecipe } from '../../models/store/engine-recipe.ts';
import { createModelStore, type ModelStore } from '../../models/store/model-store.ts';
import { findVoices, type LocalVoiceSetup } from '../../models/voices/find-voices.ts';
import { openLocalVoice } from '../../models/voices/open-local-voice.ts';
import { openVosk } from '../../models/vosk/open-vosk.ts';
import { openWhisper } from '../../models/whisper/open-whisper.ts';
import { expandHome } from '../../settings/expand-home.ts';
import type { Settings } from '../../settings/settings.ts';
import { OTHER_VOICES } from '../../settings/voices.ts';

/** A job that the settings give to a model on this machine. */
export interface Need {
  role: Role;
  /** The files and folders that it is loaded from, and those of them that are not there yet. */
  paths: string[];
  missing: string[];
  /** Why no download would help. */
  fault?: string;
  /** Downloads what is missing, and loads it. */
  open(store: ModelStore): Promise<Engine>;
}

type Role = 'mind' | 'hearing' | 'voice' | 'speech detection' | 'search';

export const quietLog = pino({ enabled: false });
const RECIPES = fileURLToPath(new URL('../../../engines', import.meta.url));

function voiceSetup({ get }: Settings, dir: string, store: ModelStore): LocalVoiceSetup {
  const provider = get('TTS_PROVIDER') === 'Kokoro' ? 'Kokoro' : 'Piper';
  return { store, log: quietLog, dir, provider, voice: get(provider === 'Kokoro' ? 'KOKORO_VOICE' : 'PIPER_VOICE') };
}

function openers(settings: Settings, dir: string): Record<Role, Need['open'] | undefined> {
  const { get } = settings;
  const voice: Need['open'] = (store) => openLocalVoice(voiceSetup(settings, dir, store), get('LANGUAGE'));
  const log = quietLog;
  const recognizer = get('STT_PROVIDER') === 'groq' && get('LISTEN_MODE') === 'wake' ? 'local' : get('STT_PROVIDER');
  const chosen: Record<string, Need['open']> = {
    Local: (store) => openLlama(get('LOCAL_MODEL'), undefined, { store, log }),
    local: (store) => openWhisper({ store, log, size: get('WHISPER_MODEL_SIZE') }),
    vosk: (store) => openVosk({ store, log, folder: get('VOSK_MODEL') }),
    Piper: voice,
    Kokoro: voice,
  };
  return {
    mind: chosen[get('LLM_PROVIDER')],
    hearing: chosen[recognizer],
    voice: chosen[get('TTS_PROVIDER')],
    'speech detection': (store) => openVoiceDetector({ store, log }),
    search: (store) => openEmbedder(store, log, false),
  };
}

/** Opens a model with a store that only notes what is asked of it, and that withholds the engine so that nothing loads. */
async function survey(role: Role, open: Need['open'], dir: string): Promise<Need> {
  const paths: string[] = [];
  const withheld = new Error();
  async function note(...parts: string[]): Promise<string> {
    paths.push(join(dir, ...parts));
    return join(dir, ...parts);
  }
  const store: ModelStore = {
    ...createModelStore({ dir, log: quietLog }),
    file: ({ repo, path }) => note(repo, path),
    derive: (name) => note('derived', name),
    discard: async () => {},
    async engine(name) {
      await note('engines', `${name}-${readEngineRecipe(join(RECIPES, name)).hash}`);
      // A fault in the choice of model comes first.
      await new Promise(setImmediate);
      throw withheld;
    },
  };
  const error: Error = await open(store).then(
    () => withheld,
    (thrown) => thrown,
  );
  const missing = paths.filter((path) => !existsSync(path));
  return { role, paths, missing, fault: error === withheld ? undefined : error.message, open };
}

/** The voice that is loaded only when a reply is in this language. */
function laterVoice(settings: Settings, dir: string, language: string): Promise<Need> {
  const open: Need['open'] = async (store) =>
    findVoices(voiceSetup(settings, dir, store), language)
      .find(({ atHand }) => atHand)
      ?.open() ?? { async close() {} };
  return survey('voice', open, dir);
}

/** Under `auto`, other languages' voices are used if they are there. Beside any other language, English is needed. */
async function withLaterVoices(first: Need, settings: Settings, dir: string): Promise<Need> {
  const language = settings.get('LANGUAGE');
  if (language === 'en') return first;
  if (language === 'auto') {
    const others = await Promise.all(Object.keys(OTHER_VOICES).map((other) => laterVoice(settings, dir, other)));
    return { ...first, paths: [first, ...others].flatMap(({ paths }) => paths) };
  }
  const english = await laterVoice(settings, dir, 'en');
  return {
    role: 'voice',
    paths: [...first.paths, ...english.paths],
    missing: [...new Set([...first.missing, ...english.missing])],
    fault: first.fault ?? english.fault,
    async open(store) {
      await (await first.open(store)).close();
      return english.open(store);
    },
  };
}

export async function findNeeds(settings: Settings, dir: string): Promise<Need[]> {
  const wanted = Object.entries(openers(settings, dir)) as [Role, Need['open'] | undefined][];
  const needs = await Promise.all(wanted.flatMap(([role, open]) => (open ? [survey(role, open, dir)] : [])));
  // A model that is named by its path is never asked of the store, though it may lie in it.
  const named = expandHome(settings.get('LOCAL_MODEL'));
  if (existsSync(named)) needs.find(({ role }) => role === 'mind')?.paths.push(named);
  return Promise.all(needs.map((need) => (need.role === 'voice' ? withLaterVoices(need, settings, dir) : need)));
}
