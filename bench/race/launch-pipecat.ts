import { PIPER_VOICES } from '../../src/settings/voices.ts';
import { freePort, startProcess } from '../start-process.ts';
import { type Contender, enter } from '../voice/contender.ts';
import { KOKORO_VOICE, pythonFile, type VoicePeers } from './install-peers.ts';
import { offlineEnvironment } from './offline-environment.ts';

export function launchPipecat({ pipecat, models }: VoicePeers, engine: 'Piper' | 'Kokoro'): Promise<Contender> {
  return enter(async (modelUrl) => {
    const port = await freePort();
    const url = `http://127.0.0.1:${port}`;
    const voice = engine === 'Piper' ? PIPER_VOICES[0] : KOKORO_VOICE;
    const command = [pipecat, pythonFile('pipecat-bot.py'), String(port), modelUrl, models, engine, voice];
    // It listens only once its models are loaded.
    return startProcess(command, { ...offlineEnvironment(), LOGURU_LEVEL: 'ERROR' }, () =>
      fetch(url).then(
        () => url,
        () => undefined,
      ),
    );
  });
}
