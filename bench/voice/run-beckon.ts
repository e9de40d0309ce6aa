import { setTimeout as sleep } from 'node:timers/promises';
import { launchBeckon } from '../launch-beckon.ts';
import { measureUsage, type Usage } from '../measure-usage.ts';
import type { Clip } from './clips.ts';
import { connectMicrophone } from './connect-microphone.ts';
import type { PacedModel } from './paced-model.ts';
import { plantHistory } from './plant-history.ts';
import { playEach } from './play-each.ts';
import { playTurn, type Turn } from './play-turn.ts';

const SETTLE_MS = 2000;
const IDLE_MS = 10_000;
/** Hearing a reply out takes 12 s, so gaps are measured on a share of the turns. */
const HEAR_OUT_EVERY = 7;
/** One for each length of first clause. */
const PLAIN_TURNS = 12;

export interface BeckonRun {
  readyMs: number;
  idle: Usage;
  streaming: Turn[];
  plain: Turn[];
  /** Speculative model calls thrown away while the streaming client played. */
  wastedCalls: number;
}

export async function runBeckon(
  modelsDir: string,
  voice: string,
  model: PacedModel,
  clips: Clip[],
  oldMessages: number,
): Promise<BeckonRun> {
  const beckon = await launchBeckon(
    {
      BECKON_MODELS_DIR: modelsDir,
      BECKON_TTS_PROVIDER: voice,
      BECKON_LLM_PROVIDER: 'Custom',
      BECKON_CUSTOM_BASE_URL: model.url,
      BECKON_CUSTOM_MODEL: 'scripted',
    },
    (home) => (oldMessages ? plantHistory(home, clips, oldMessages) : Promise.resolve()),
  );
  const { url, pid, readyMs } = beckon;
  // A search brings the word index up to date. Embedding goes on in the background, as after an import.
  if (oldMessages) await fetch(`${url}/api/search?q=garden`);

  const quiet = await connectMicrophone(url, true, () => {});
  let measured = false;
  const [idle] = await Promise.all([
    sleep(SETTLE_MS)
      .then(() => measureUsage(pid, IDLE_MS))
      .finally(() => (measured = true)),
    quiet.stream(new Float32Array(0), () => measured),
  ]);

  const streaming = await playEach('Streaming client', clips, (clip, index) => {
    const hearOut = clip.group === 'sentences' && index % HEAR_OUT_EVERY === 0;
    return playTurn({ url, model, clip, streaming: true, hearOut });
  });
  const { speculation } = await beckon.status();
  const some = clips.filter((clip) => clip.group === 'sentences').slice(0, PLAIN_TURNS);
  const plain = await playEach('Plain client', some, (clip) =>
    playTurn({ url, model, clip, streaming: false, hearOut: false }),
  );
  await beckon.stop();
  return { readyMs, idle, streaming, plain, wastedCalls: speculation.wasted };
}
