import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { connect, latestChat } from './connect.ts';
import { dataDir } from './folders.ts';
import { openMicrophone, openSpeaker } from './microphone.ts';
import { startScriptedModel, usingModel } from './scripted-model.ts';
import { startBeckon } from './start-beckon.ts';
import { readWav } from './wav.ts';

export const LONG_REPLY = 'The garden was quiet that morning, and the light came slowly over the hills. '.repeat(5);

export const clip = (name) => readWav(join(dataDir, 'speech', `${name}.wav`));

/** For a whole test file: Beckon with its real speech models, a scripted model, and a voice to play the owner. */
export function voiceRig() {
  const rig = {
    model: undefined,
    beckon: undefined,
    speaker: undefined,
    prefer: (preferences) => rig.beckon.api('PUT', '/api/settings', { preferences }),
    chat: () => latestChat(rig.beckon),
    userLines: async () => (await rig.chat()).filter((line) => line.startsWith('user')),
    async listening(select = { streaming: true }) {
      const client = await connect(rig.beckon, select);
      return { client, microphone: openMicrophone(client) };
    },
    /** Resolves once she has begun to say this. Any later reply is "Okay." */
    async replying(reply = LONG_REPLY, prepare = (_microphone) => {}) {
      rig.model.script = ({ said }) => (said === 'Go on' ? reply : 'Okay.');
      const { client, microphone } = await rig.listening();
      prepare(microphone);
      client.send({ type: 'command', command: 'Go on' });
      await client.next('audio_chunk');
      return { client, microphone };
    },
  };
  beforeAll(async () => {
    rig.model = await startScriptedModel();
    [rig.beckon, rig.speaker] = await Promise.all([
      startBeckon({ voice: true, env: usingModel(rig.model) }),
      openSpeaker(),
    ]);
  });
  afterAll(async () => {
    await Promise.all([rig.beckon?.close(), rig.speaker?.close()]);
    rig.model.close();
  });
  beforeEach(async () => {
    rig.model.requests.length = 0;
    rig.model.script = () => 'Okay.';
    await rig.prefer({ HITL_MODE: 'external', LISTEN_MODE: 'open' });
  });
  return rig;
}
